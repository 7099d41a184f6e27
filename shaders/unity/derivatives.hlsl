// The graph's $name is toward the bottom of the picture, whichever way up Unity draws it.
#if UNITY_UV_STARTS_AT_TOP
#define FOGWIRE_DOWN _ProjectionParams.x
#else
#define FOGWIRE_DOWN -_ProjectionParams.x
#endif
float $function(float x) { return $name(x) * FOGWIRE_DOWN; }
float2 $function(float2 x) { return $name(x) * FOGWIRE_DOWN; }
float3 $function(float3 x) { return $name(x) * FOGWIRE_DOWN; }
float4 $function(float4 x) { return $name(x) * FOGWIRE_DOWN; }
#undef FOGWIRE_DOWN
