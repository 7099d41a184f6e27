// Stands in for the pass that Unity puts around a Shader Graph: its variables, its library and its entry points.
// The test fills in each $name. Lit graphs get Fogwire's lighting, so that their blocks can be checked.
$defines

cbuffer Globals : register(b0) {
    float4x4 UNITY_MATRIX_M;
    float4x4 UNITY_MATRIX_I_M;
    float4x4 UNITY_MATRIX_V;
    float4x4 UNITY_MATRIX_I_V;
    float4x4 UNITY_MATRIX_P;
    float4x4 UNITY_MATRIX_VP;
    float4 CameraPosition;
    float4 _ProjectionParams;
    float4 _ZBufferParams;
    float4 unity_OrthoParams;
    float4 _ScreenParams;
    float4 TimeParameters;
    float4 LightPosition;
    float4 LightColor;
    float4 AmbientSky;
    float4 FogColorAndDensity;
    float4 BoundsMin;
    float4 BoundsMax;
    float4 _AdditionalLightsCount;
    float4 _AdditionalLightsPosition[8];
    float4 _AdditionalLightsColor[8];
    float4 _AdditionalLightsAttenuation[8];
    float4 _AdditionalLightsSpotDir[8];
};

// Names that Unity's library takes.
#define PI 3.14159265
#define real float
struct Light { float3 direction; };
struct Gradient { int type; };
struct UnityTexture2D { Texture2D tex; SamplerState samplerstate; };
struct UnityTexture3D { Texture3D tex; SamplerState samplerstate; };

#define _WorldSpaceCameraPos (CameraPosition.xyz)
#define SHADERGRAPH_AMBIENT_SKY AmbientSky
#define SHADERGRAPH_RENDERER_BOUNDS_MIN (BoundsMin.xyz)
#define SHADERGRAPH_RENDERER_BOUNDS_MAX (BoundsMax.xyz)

#ifdef UNIVERSAL_PIPELINE_CORE_INCLUDED
#define _ScaledScreenParams _ScreenParams
#define _MainLightPosition LightPosition
#define _MainLightColor LightColor
#define TEXTURE2D_X(name) Texture2D name : register(t2)
#define SAMPLER(name) SamplerState name : register(s3)
#define SAMPLE_TEXTURE2D_X_LOD(image, state, uv, level) image.SampleLevel(state, uv, level)
#define SHADERGRAPH_FOG(position, color, amount) Fog(position, color, amount)

float3 TransformWorldToObject(float3 position) { return mul(UNITY_MATRIX_I_M, float4(position, 1.0)).xyz; }
float4 TransformWorldToShadowCoord(float3 position) { return float4(position, 0.0); }
float MainLightRealtimeShadow(float4 coordinates) { return 1.0; }
int GetAdditionalLightsCount() { return (int)_AdditionalLightsCount.x; }
int GetPerObjectLightIndex(uint index) { return (int)index; }
float AdditionalLightRealtimeShadow(int index, float3 position, float3 direction) { return 1.0; }
float3 SampleSH(float3 normal) { return AmbientSky.rgb; }
#endif

void Fog(float3 position, out float4 color, out float amount) {
    color = float4(FogColorAndDensity.rgb, 1.0);
    float3 world = mul(UNITY_MATRIX_M, float4(position, 1.0)).xyz;
    amount = 1.0 - exp(-FogColorAndDensity.w * distance(world, CameraPosition.xyz));
}

$properties

$includes

struct Attributes {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    float4 color : COLOR;
    float4 tangent : TANGENT;
    float2 uv1 : TEXCOORD1;
    float2 streams : TEXCOORD2;
};

struct Varyings {
    float4 clip : SV_Position;
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 uv : TEXCOORD2;
    float4 color : TEXCOORD3;
    float4 tangent : TEXCOORD4;
    float4 uv1 : TEXCOORD5;
    $interpolators
};

Varyings Vertex(Attributes mesh) {
    Varyings IN = (Varyings)0;
    IN.position = mul(UNITY_MATRIX_M, float4(mesh.position, 1.0)).xyz;
    IN.normal = normalize(mul(mesh.normal, (float3x3)UNITY_MATRIX_I_M));
    float side = mesh.tangent.w * sign(determinant((float3x3)UNITY_MATRIX_M));
    IN.tangent = float4(normalize(mul((float3x3)UNITY_MATRIX_M, mesh.tangent.xyz)), side);
    IN.uv = float4(mesh.uv, mesh.streams);
    IN.uv1 = float4(mesh.uv1, 0.0, 1.0);
    IN.color = mesh.color;
    float3 ObjectPosition = mesh.position;
    float3 Position = mesh.position;
    $vertex
    IN.position = mul(UNITY_MATRIX_M, float4(Position, 1.0)).xyz;
#ifdef FULLSCREEN
    IN.clip = float4(mesh.position.xy, 0.5, 1.0);
#else
    IN.clip = mul(UNITY_MATRIX_VP, float4(IN.position, 1.0));
#endif
#if !UNITY_UV_STARTS_AT_TOP
    // What OpenGL's conventions come to on Vulkan.
    IN.clip.yz = float2(-IN.clip.y, 0.5 * (IN.clip.z + IN.clip.w));
#endif
    return IN;
}

float3 Lit(float3 position, float3 diffuse, float3 specular, float3 normal, float smoothness, float occlusion) {
    float3 view = normalize(CameraPosition.xyz - position);
    float3 halfway = normalize(LightPosition.xyz + view);
    float width = pow(clamp(1.0 - smoothness, 0.05, 1.0), 2.0);
    float facing = max(dot(normal, view), 1e-4);
    float slant = saturate(dot(normal, LightPosition.xyz));
    float aligned = saturate(dot(normal, halfway));
    float peak = width / (1.0 + aligned * aligned * (width * width - 1.0));
    float visibility = 0.5 / max(lerp(2.0 * slant * facing, slant + facing, width), 1e-4);
    float grazing = saturate(16.5 * (specular.r + specular.g + specular.b));
    float3 fresnel = lerp(specular, grazing.xxx, pow(1.0 - saturate(dot(halfway, view)), 5.0));
    float3 direct = (diffuse + peak * peak * visibility * fresnel) * LightColor.rgb * slant;
    return direct + AmbientSky.rgb * (diffuse + specular) * occlusion;
}

float4 Fragment(Varyings IN, bool IsFront : SV_IsFrontFace) : SV_Target {
    float4 ScreenPosition = float4(IN.clip.xy / _ScreenParams.xy, 0.0, 0.0);
#if UNITY_UV_STARTS_AT_TOP
    if (_ProjectionParams.x > 0.0) ScreenPosition.y = 1.0 - ScreenPosition.y;
#endif
    float3 BaseColor, NormalWS, Specular, Emission;
    float Alpha, Metallic, Smoothness, Occlusion, AlphaClipThreshold;
    $fragment
#ifdef ALPHA_CLIP
    clip(Alpha - AlphaClipThreshold);
#endif
#ifdef METALLIC
    Specular = lerp(float3(0.04, 0.04, 0.04), BaseColor, Metallic);
    BaseColor *= 1.0 - Metallic;
#endif
#ifdef LIT
    BaseColor = Lit(IN.position, BaseColor, Specular, normalize(NormalWS), Smoothness, Occlusion) + Emission;
    float4 fog;
    float amount;
    Fog(mul(UNITY_MATRIX_I_M, float4(IN.position, 1.0)).xyz, fog, amount);
    BaseColor = lerp(BaseColor, fog.rgb, amount);
#endif
    return float4(BaseColor, Alpha);
}
