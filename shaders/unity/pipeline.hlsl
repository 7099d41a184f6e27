// What differs between render pipelines. An export gets the paragraphs whose functions it calls.
// The last branch of each is for the previews on Shader Graph's nodes, which belong to no pipeline.

float2 FogwireScreenSize() {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    return _ScaledScreenParams.xy;
#else
    return _ScreenParams.xy;
#endif
}

#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"
#elif defined(BUILTIN_PIPELINE_CORE_INCLUDED)
#include "Packages/com.unity.shadergraph/Editor/Generation/Targets/BuiltIn/ShaderLibrary/DeclareDepthTexture.hlsl"
#endif
float FogwireRawSceneDepth(float2 uv) {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    // A load needs no derivatives, so it also works in loops and per vertex.
    return LoadSceneDepth((uint2)min(saturate(uv) * _ScaledScreenParams.xy, _ScaledScreenParams.xy - 1.0));
#elif defined(BUILTIN_PIPELINE_CORE_INCLUDED)
    return SampleSceneDepth(uv);
#else
    return UNITY_RAW_FAR_CLIP_VALUE;
#endif
}

#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareOpaqueTexture.hlsl"
SAMPLER(fogwire_opaque_linear_clamp_sampler);
#endif
float3 FogwireOpaqueColor(float2 uv) {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    return SAMPLE_TEXTURE2D_X_LOD(_CameraOpaqueTexture, fogwire_opaque_linear_clamp_sampler, uv, 0.0).rgb;
#else
    return float3(0.0, 0.0, 0.0);
#endif
}

#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
TEXTURE2D_X(_BlitTexture);
SAMPLER(fogwire_blit_linear_clamp_sampler);
#endif
float3 FogwireBlitColor(float2 uv) {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    return SAMPLE_TEXTURE2D_X_LOD(_BlitTexture, fogwire_blit_linear_clamp_sampler, uv, 0.0).rgb;
#else
    return float3(0.0, 0.0, 0.0);
#endif
}

float3 FogwireLightDirection() {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    return _MainLightPosition.xyz;
#else
    return float3(0.0, 1.0, 0.0);
#endif
}

float3 FogwireLightColor() {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    return _MainLightColor.rgb;
#else
    return float3(1.0, 1.0, 1.0);
#endif
}

float FogwireShadow(float3 position) {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    return MainLightRealtimeShadow(TransformWorldToShadowCoord(position));
#else
    return 1.0;
#endif
}

// URP's additional lights on a line that is seen at one place on the screen. They are listed once for each pixel.
static uint fogwire_lamps[16];
static uint fogwire_lamp_count = 0;
static bool fogwire_has_lamps = false;
uint FogwireLampCount(float3 start, float3 end, float2 uv) {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    if (!fogwire_has_lamps) {
        fogwire_has_lamps = true;
#if USE_FORWARD_PLUS || USE_CLUSTER_LIGHT_LOOP
        for (uint sun = 0; sun < min(URP_FP_DIRECTIONAL_LIGHTS_COUNT, 16u); sun++) fogwire_lamps[fogwire_lamp_count++] = sun;
        InputData inputData = (InputData)0;
        inputData.normalizedScreenSpaceUV = uv;
        [loop] for (uint stop = 0; stop < 32u; stop++) {
            inputData.positionWS = lerp(start, end, (stop + 0.5) / 32.0);
            if (dot(inputData.positionWS - _WorldSpaceCameraPos, UNITY_MATRIX_V[2].xyz) > -_ProjectionParams.y) continue;
            LIGHT_LOOP_BEGIN(0u)
                uint place = 0;
                while (place < fogwire_lamp_count && fogwire_lamps[place] != lightIndex) place++;
                if (place == fogwire_lamp_count && place < 16u) fogwire_lamps[fogwire_lamp_count++] = lightIndex;
            LIGHT_LOOP_END
        }
#else
        fogwire_lamp_count = min((uint)GetAdditionalLightsCount(), 16u);
        for (uint own = 0; own < fogwire_lamp_count; own++) fogwire_lamps[own] = GetPerObjectLightIndex(own);
#endif
    }
#endif
    return fogwire_lamp_count;
}

// The position, colour, attenuation or spot direction of one of those.
float4 FogwireLampData(uint index, uint field) {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    uint id = fogwire_lamps[index];
    if (field == 0) return _AdditionalLightsPosition[id];
    if (field == 1) return _AdditionalLightsColor[id];
    return field == 2 ? _AdditionalLightsAttenuation[id] : _AdditionalLightsSpotDir[id];
#else
    return float4(0.0, 0.0, 0.0, 0.0);
#endif
}

float FogwireLampShadow(uint index, float3 position) {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    float4 lamp = _AdditionalLightsPosition[fogwire_lamps[index]];
    return AdditionalLightRealtimeShadow(fogwire_lamps[index], position, normalize(lamp.xyz - position * lamp.w));
#else
    return 1.0;
#endif
}

float3 FogwireAmbient() {
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    // With no direction, this is the light probe's constant term.
    return SampleSH(float3(0.0, 0.0, 0.0));
#else
    return SHADERGRAPH_AMBIENT_SKY.rgb;
#endif
}

// The fog's colour, and in w how much of a point it hides.
float4 FogwireFog(float3 position) {
    float4 color = float4(0.0, 0.0, 0.0, 0.0);
    float amount = 0.0;
#if defined(UNIVERSAL_PIPELINE_CORE_INCLUDED)
    SHADERGRAPH_FOG(TransformWorldToObject(position), color, amount);
#endif
    return float4(color.rgb, amount);
}
