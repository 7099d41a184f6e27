//! What each Unity node gives once it is imported, against the formulas in Unity's manual.

use super::fixture::{Layout, Unity, texture_reference};
use super::sheet::Sheet;
use crate::nodes::rig::*;
use fogwire::render::Evaluator;
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use serde_json::{Value as Json, json};
use std::f32::consts::{PI, TAU};

/// In Unity's left-handed space.
fn left(v: Vec3) -> Vec3 {
    vec3(v.x, v.y, -v.z)
}

/// From the bottom left.
fn upward(uv: Vec2) -> Vec2 {
    vec2(uv.x, 1.0 - uv.y)
}

fn in_view(v: Vec3) -> Vec3 {
    camera_axes().map(|axis| axis.dot(v)).into()
}

fn math() -> Sheet {
    let mut sheet = Sheet::default();
    let unary = [
        ("Absolute", f32::abs as fn(f32) -> f32),
        ("Exponential", f32::exp),
        ("Negate", |x| -x),
        ("Reciprocal", f32::recip),
        ("OneMinus", |x| 1.0 - x),
        ("Fraction", |x| x - x.floor()),
        ("Saturate", |x| x.clamp(0.0, 1.0)),
        ("Ceiling", f32::ceil),
        ("Floor", f32::floor),
        ("Round", f32::round),
        ("Sign", f32::signum),
        ("Truncate", f32::trunc),
        ("Arccosine", f32::acos),
        ("Arcsine", f32::asin),
        ("Arctangent", f32::atan),
        ("Cosine", f32::cos),
        ("Sine", f32::sin),
        ("Tangent", f32::tan),
        ("HyperbolicCosine", f32::cosh),
        ("HyperbolicSine", f32::sinh),
        ("HyperbolicTangent", f32::tanh),
        ("DegreesToRadians", f32::to_radians),
        ("RadiansToDegrees", f32::to_degrees),
        ("SawtoothWave", |x| 2.0 * (x - (0.5 + x).floor())),
        ("SquareWave", |x| 1.0 - 2.0 * (x - x.floor()).round()),
        ("TriangleWave", |x| 2.0 * (2.0 * (x - (0.5 + x).floor())).abs() - 1.0),
        ("Preview", |x| x),
        ("RedirectNodeData", |x| x),
        ("DDX", |_| 0.0),
        ("DDY", |_| 0.0),
        ("DDXY", |_| 0.0),
    ];
    unary
        .into_iter()
        .for_each(|(class, formula)| sheet.is(&format!("{class} In~0.7,-0.6,0.2"), vec3(0.7, -0.6, 0.2).map(formula)));
    let (a, b) = (vec3(0.7, -2.5, 3.0), vec3(2.0, 0.75, -1.25));
    let binary = [
        ("Add", a + b),
        ("Subtract", a - b),
        ("Multiply", a * b),
        ("Divide", a / b),
        ("Modulo", vec3(0.7, -0.25, 0.5)),
        ("Minimum", a.min(b)),
        ("Maximum", a.max(b)),
        ("Arctangent2", vec3(a.x.atan2(b.x), a.y.atan2(b.y), a.z.atan2(b.z))),
        ("Projection", b * a.dot(b) / b.dot(b)),
        ("Rejection", a - b * a.dot(b) / b.dot(b)),
    ];
    binary.into_iter().for_each(|(class, value)| sheet.is(&format!("{class} A~0.7,-2.5,3 B~2,0.75,-1.25"), value));
    sheet.is("CrossProduct A=0.7,-2.5,3 B=2,0.75,-1.25 > Out:Vector3", a.cross(b));
    sheet.is("DotProduct A~0.7,-2.5,3 B~2,0.75,-1.25 > Out:Vector1", a.dot(b));
    sheet.is("Distance A~0.7,-2.5,3 B~2,0.75,-1.25 > Out:Vector1", a.distance(b));
    sheet.is("Length In~3,4 > Out:Vector1", 5.0);
    sheet.is("Normalize In~3,4", vec2(0.6, 0.8));
    sheet.is("Power A~2,9 B~3,0.5", vec2(8.0, 3.0));
    sheet.is("SquareRoot In~4,9", vec2(2.0, 3.0));
    sheet.is("ReciprocalSquareRoot In~4,25", vec2(0.5, 0.2));
    sheet.set("Exponential In~3", json!({"m_ExponentialBase": 1}), 8.0);
    [8f32.ln(), 3.0, 8f32.log10()]
        .into_iter()
        .enumerate()
        .for_each(|(base, value)| sheet.set("Log In~8", json!({"m_LogBase": base}), value));
    sheet.is("Posterize In~0.3,0.9 Steps:DynamicVector=4,2,0,0", vec2(0.25, 0.5));
    sheet.is("Lerp A~1,2 B~3,6 T~0.25", vec2(1.5, 3.0));
    sheet.is("InverseLerp A~1 B~3 T~4", 1.5);
    sheet.is("Smoothstep Edge1~0 Edge2~2 In~0.5", 0.15625);
    sheet.is("Step Edge~0.5 In~0.4,0.6", vec2(0.0, 1.0));
    sheet.is("Clamp In~-1,0.3,2 Min~0.1 Max~0.5", vec3(0.1, 0.3, 0.5));
    sheet.is("Remap In~0.5,2 InMinMax=-1,1 OutMinMax=10,20", vec2(17.5, 25.0));
    sheet.is("RandomRange Seed=1,2 Min=3 Max=3 > Out:Vector1", 3.0);
    sheet.is("NoiseSineWave In~1 MinMax=2,2", 1f32.sin() + 2.0);
    sheet.is("Reflection In~1,-2,3 Normal~0,1,0", vec3(1.0, 2.0, 3.0));
    sheet.is("Reflection In~1,-2,3,4 Normal~0,0,0,1", vec4(1.0, -2.0, 3.0, -4.0));
    sheet.is(
        "Refract Incident=0.6,-0.8,0 Normal=0,1,0 IORSource=1 IORMedium=1.5 > Refracted:Vector3",
        vec3(0.4, -0.84f32.sqrt(), 0.0),
    );
    sheet.is("Refract Incident=0,-1,0 Normal=0,1,0 IORSource=1 IORMedium=1.5 > Intensity:Vector1", 0.96);
    // Leaving glass at 53 degrees is past the critical angle. Head-on, Unity gives the share that is reflected.
    let leaving = "Refract Incident=0.8,-0.6,0 Normal=0,1,0 IORSource=1.5 IORMedium=1 > Refracted:Vector3";
    sheet.set(leaving, json!({"m_RefractMode": 0}), vec3(0.8, 0.6, 0.0));
    sheet.set(leaving, json!({"m_RefractMode": 1}), vec3(1.2, 0.0, 0.0));
    sheet.is("Refract Incident=0,-1,0 Normal=0,1,0 IORSource=1.5 IORMedium=1 > Intensity:Vector1", 0.04);
    sheet.set(
        "RotateAboutAxis In=1,2,3 Axis=0,0,2 Rotation=90 > Out:Vector3",
        json!({"m_Unit": 1}),
        vec3(-2.0, 1.0, 3.0),
    );
    sheet.is("SphereMask Coords~0.5,0 Center~0,0 Radius=0.3 Hardness=0.2", vec2(0.75, 0.75));
    sheet.is("Fresnel Normal=0,0,2 ViewDir=0,0.8,0.6 Power=2 > Out:Vector1", 0.16);
    sheet.is("Fresnel Normal=0,0,-2 ViewDir=0,0.8,0.6 Power=2 > Out:Vector1", 1.0);

    // Widths: the narrowest wired vector wins, and an unwired input is cut to fit, down to its first lane.
    sheet.is("Add A~1,2,3,4 B~10,20", vec2(11.0, 22.0));
    sheet.is("Add A~1 B:DynamicVector=10,20,30,40", 11.0);
    sheet.is("Multiply A~1,2,3 B:DynamicValue=2,3,4,5", vec3(2.0, 6.0, 12.0));
    sheet.is("Split In~1,2 > G:Vector1", 2.0);
    sheet.is("Split In~1,2,3 > A:Vector1", 0.0);
    sheet.is("Combine R=1 G=2 B=3 A=4 > RGB:Vector3", vec3(1.0, 2.0, 3.0));
    sheet.is("AppendVector A~1,2 B~3,4,5", vec4(1.0, 2.0, 3.0, 4.0));
    sheet.set("Swizzle In~1,2,3 > Out:Vector2", json!({"m_SGVersion": 1, "_maskInput": "bx"}), vec2(3.0, 1.0));
    sheet.set(
        "Swizzle In~1,2,3",
        json!({"m_RedChannel": 2, "m_GreenChannel": 2, "m_BlueChannel": 1}),
        vec3(3.0, 3.0, 2.0),
    );
    sheet.set("Flip In~1,2,3", json!({"m_GreenChannel": true}), vec3(1.0, -2.0, 3.0));

    sheet.is("All In~1,-2 > Out:Boolean", true);
    sheet.is("All In~1,0,1 > Out:Boolean", false);
    sheet.is("Any In~0,-2 > Out:Boolean", true);
    for (class, value) in [("And", false), ("Or", true), ("Nand", false)] {
        sheet.is(&format!("{class} A:Boolean=1 B:Boolean=0 > Out:Boolean"), value);
    }
    sheet.is("Not In:Boolean=0 > Out:Boolean", true);
    sheet.is("Branch Predicate:Boolean=1 True~1,2 False~3,4", vec2(1.0, 2.0));
    for (test, value) in [false, true, true, true, false, false].into_iter().enumerate() {
        sheet.set("Comparison A=1 B=2 > Out:Boolean", json!({"m_ComparisonType": test}), value);
    }
    sheet.is("IsNan In=1 > Out:Boolean", false);
    sheet.is("IsInfinite In=1 > Out:Boolean", false);

    let row = |v: Vec4| json!({"x": v.x, "y": v.y, "z": v.z, "w": v.w});
    let rows =
        [vec4(2.0, 1.0, 0.0, 3.0), vec4(-1.0, 3.0, 2.0, 0.5), vec4(0.5, 0.0, 4.0, 1.0), vec4(1.0, -2.0, 0.0, 2.0)];
    let saved = json!({"m_Row0": row(rows[0]), "m_Row1": row(rows[1]), "m_Row2": row(rows[2]), "m_Row3": row(rows[3])});
    let [two, three, four] =
        [2, 3, 4].map(|size| sheet.unity.add(&format!("Matrix{size} > Out:Matrix{size}"), saved.clone(), &[]));
    let m4 = Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose();
    let m3 = Mat3::from_mat4(m4);
    sheet.wired("Multiply <A~ B~0.7,-2.5,3", Json::Null, &[three], move |_| m3 * a);
    sheet.wired("Multiply A~0.7,-2.5,3 <B~", Json::Null, &[three], move |_| m3.transpose() * a);
    sheet.wired("Multiply <A~ B~0.7,-2.5,3", Json::Null, &[four], move |_| m4 * a.extend(1.0));
    sheet.wired("MatrixDeterminant <In:DynamicMatrix > Out:Vector1", Json::Null, &[two], |_| 7.0);
    sheet.wired("MatrixDeterminant <In:DynamicMatrix > Out:Vector1", Json::Null, &[four], move |_| m4.determinant());
    let turned = sheet.unity.plain("MatrixTranspose <In:DynamicMatrix > Out:DynamicMatrix", &[three]);
    let squared = sheet.unity.plain("Multiply <A~ <B~ > Out~", &[three, turned]);
    sheet.wired("MatrixSplit <In:DynamicMatrix > M1~", Json::Null, &[squared], move |_| (m3 * m3.transpose()).row(1));
    let made = sheet.unity.add(
        "MatrixConstruction M0=1,2,3,4 M1=5,6,7,8 M2=0,0,0,0 M3=0,0,0,0 > 2x2:Matrix2 4x4:Matrix4",
        json!({"m_Axis": 1}),
        &[],
    );
    sheet.wired("Multiply <A~ B~1,10", Json::Null, &[made], |_| vec2(51.0, 62.0));
    sheet
}

fn artistic() -> Sheet {
    let mut sheet = Sheet::default();
    let blends: [fn(f32, f32) -> f32; 22] = [
        |base, blend| 1.0 - (1.0 - blend) / base,
        f32::min,
        |base, blend| (blend - base).abs(),
        |base, blend| base / (1.0 - blend),
        |base, blend| base / blend,
        |base, blend| blend + base - 2.0 * blend * base,
        |base, blend| if blend <= 0.5 { 2.0 * base * blend } else { 1.0 - 2.0 * (1.0 - base) * (1.0 - blend) },
        |base, blend| f32::from(blend >= 1.0 - base),
        f32::max,
        |base, blend| base + blend - 1.0,
        |base, blend| base + blend,
        |base, blend| {
            if blend < 0.5 { (base + 2.0 * blend - 1.0).max(0.0) } else { (base + 2.0 * (blend - 0.5)).min(1.0) }
        },
        |base, blend| blend + 2.0 * base - 1.0,
        |base, blend| base * blend,
        |base, blend| 1.0 - (1.0 - blend - base).abs(),
        |base, blend| if base <= 0.5 { 2.0 * base * blend } else { 1.0 - 2.0 * (1.0 - base) * (1.0 - blend) },
        |base, blend| if blend >= 0.5 { (2.0 * (base - 0.5)).max(blend) } else { (2.0 * base).min(blend) },
        |base, blend| 1.0 - (1.0 - blend) * (1.0 - base),
        |base, blend| match blend >= 0.5 {
            true => base.sqrt() * (2.0 * blend - 1.0) + 2.0 * base * (1.0 - blend),
            false => 2.0 * base * blend + base * base * (1.0 - 2.0 * blend),
        },
        |base, blend| base - blend,
        |base, blend| if base >= 0.5 { blend / (2.0 * (1.0 - base)) } else { 1.0 - (1.0 - blend) / (2.0 * base) },
        |_, blend| blend,
    ];
    for (mode, formula) in blends.into_iter().enumerate() {
        let value = [(0.1, 0.3), (0.3, 0.8), (0.9, 0.6), (0.7, 0.2)]
            .map(|(base, blend)| base + (formula(base, blend) - base) * 0.75);
        sheet.set(
            "Blend Base~0.1,0.3,0.9,0.7 Blend~0.3,0.8,0.6,0.2 Opacity=0.75",
            json!({"m_BlendMode": mode}),
            Vec4::from(value),
        );
    }
    let (color, mixer) =
        (vec3(0.8, 0.4, 0.1), json!({"outRed": {"y": 1}, "outGreen": {"x": 0.5, "z": 2}, "outBlue": {"x": 1}}));
    let mut adjust = |class: &str, more: &str, settings: Json, value: Vec3| {
        sheet.set(&format!("{class} In=0.8,0.4,0.1 {more} > Out:Vector3"), settings, value)
    };
    adjust("ChannelMixer", "", json!({"m_ChannelMixer": mixer}), vec3(0.4, 0.6, 0.8));
    adjust("Contrast", "Contrast=2", Json::Null, (color - 0.5f32.powf(2.2)) * 2.0 + 0.5f32.powf(2.2));
    adjust("Hue", "Offset=120", Json::Null, vec3(0.1, 0.8, 0.4));
    adjust("Hue", "Offset=0.5", json!({"m_HueMode": 1}), vec3(0.1, 0.5, 0.8));
    adjust("Saturation", "Saturation=0", Json::Null, Vec3::splat(color.dot(vec3(0.2126729, 0.7151522, 0.072175))));
    adjust("WhiteBalance", "Temperature=0 Tint=0", Json::Null, color);
    adjust("ReplaceColor", "From=0.8,0.4,0.4 To=0,0,1 Range=0.2 Fuzziness=0.4", Json::Null, Vec3::Z.lerp(color, 0.25));
    let conversion = |from: u8, to: u8| json!({"m_Conversion": {"from": from, "to": to}});
    adjust("ColorspaceConversion", "", conversion(0, 1), color.map(decode_srgb));
    adjust("ColorspaceConversion", "", conversion(1, 0), color.map(encode_srgb));
    adjust("ColorspaceConversion", "", conversion(0, 2), vec3(0.3 / 0.7 / 6.0, 0.875, 0.8));
    adjust("NormalStrength", "Strength=0.5", Json::Null, vec3(0.4, 0.2, 0.55));
    sheet.is("ColorMask In=0.8,0.4,0.1 MaskColor=0.8,0.4,0.4 Range=0.2 Fuzziness=0.4 > Out:Vector1", 0.75);
    sheet.set("InvertColors In~0.8,0.4,0.1", json!({"m_RedChannel": true, "m_BlueChannel": true}), vec3(0.2, 0.4, 0.9));
    sheet.set("ChannelMask In~1,2,3,4", json!({"m_ChannelMask": 10}), vec4(0.0, 2.0, 0.0, 4.0));
    sheet.is("FadeTransition NoiseValue=0.25 FadeValue=0.75 FadeContrast=2 > Out:Vector1", 0.75);
    sheet.at("Dither In~1 ScreenPosition:ScreenPosition", Json::Null, |at| {
        let (x, y) = (at.pixel.x as usize, SIDE as usize - 1 - at.pixel.y as usize);
        1.0 - [1.0, 9.0, 3.0, 11.0, 13.0, 5.0, 15.0, 7.0, 4.0, 12.0, 2.0, 10.0, 16.0, 8.0, 14.0, 6.0][x % 4 * 4 + y % 4]
            / 17.0
    });
    sheet.is("NormalBlend A=0.6,0,0.8 B=0,0.6,0.8 > Out:Vector3", vec3(0.6, 0.6, 0.64).normalize());
    sheet.is("NormalReconstructZ In=0.6,0 > Out:Vector3", vec3(0.6, 0.0, 0.8));
    sheet.is("NormalUnpack In=1,0.5,0,0.8 > Out:Vector3", vec3(0.6, 0.0, 0.8));
    let position = sheet.unity.add("Position > Out:Vector3", json!({"m_Space": 2}), &[]);
    let height = sheet.unity.plain("Split <In~ > B:Vector1 R:Vector1", &[position]);
    let bumped = |at: At| (at.normal - Vec3::NEG_Z.reject_from(at.normal) * 0.5).normalize();
    sheet.wired(
        "NormalFromHeight <In:Vector1 Strength=0.5 > Out:Vector3",
        json!({"m_OutputSpace": 1}),
        &[height],
        move |at| left(bumped(at)),
    );
    sheet.wired("NormalFromHeight <In:Vector1 Strength=0.5 > Out:Vector3", Json::Null, &[height], move |at| {
        at.world_to_tangent(bumped(at))
    });

    let arm = vec2(0.3, -0.1);
    let mut map = |class: &str, more: &str, value: Vec2| {
        sheet.is(&format!("{class} UV=0.8,0.4 Center=0.5,0.5 {more} > Out:Vector2"), value)
    };
    map("TilingAndOffset", "Tiling=2,3 Offset=1,-1", vec2(2.6, 0.2));
    map("Rotate", &format!("Rotation={}", PI / 2.0), vec2(0.4, 0.2));
    map("PolarCoordinates", "RadialScale=2 LengthScale=3", vec2(arm.length() * 4.0, arm.x.atan2(arm.y) / TAU * 3.0));
    map("Twirl", "Strength=3 Offset=1,2", Vec2::from_angle(3.0 * arm.length()).rotate(arm) + vec2(1.5, 2.5));
    map("Spherize", "Strength=10,20 Offset=1,2", vec2(1.8, 2.4) + arm * 0.01 * vec2(10.0, 20.0));
    map("RadialShear", "Strength=10,20 Offset=1,2", vec2(1.8, 2.4) + vec2(arm.y, -arm.x) * 0.1 * vec2(10.0, 20.0));
    for (invert_x, invert_y) in [(false, false), (false, true), (true, false), (true, true)] {
        let cell = vec2(if invert_x { 2.0 } else { 1.0 }, if invert_y { 0.0 } else { 2.0 });
        let settings = json!({"m_InvertX": invert_x, "m_InvertY": invert_y});
        sheet.set(
            "Flipbook UV=0.8,0.4 Width=4 Height=3 Tile=9 > Out:Vector2",
            settings,
            (vec2(0.8, 0.4) + cell) / vec2(4.0, 3.0),
        );
    }
    for (uv, inside) in [("0.5,0.55", 1.0), ("0.05,0.95", 0.0)] {
        for shape in ["Ellipse", "Rectangle", "RoundedRectangle Radius=0.1", "RoundedPolygon Sides=5 Roundness=0.3"] {
            sheet.is(&format!("{shape} UV={uv} Width=0.8 Height=0.5 > Out:Vector1"), inside);
        }
    }
    // Half of each side's angle is rounded, so this square's corner arc has its middle 0.146 out along
    // each axis and a radius of 0.207, and crosses the diagonal 0.293 out.
    for (uv, inside) in [("0.79,0.79", 1.0), ("0.8,0.8", 0.0)] {
        sheet.is(&format!("RoundedPolygon UV={uv} Width=1 Height=1 Sides=4 Roundness=0.5 > Out:Vector1"), inside);
    }
    // A triangle stands on its base, so its tip is at the top.
    sheet.is("Polygon UV=0.5,0.9 Sides=3 Width=1 Height=1 > Out:Vector1", 1.0);
    sheet.is("Polygon UV=0.5,0.2 Sides=3 Width=1 Height=1 > Out:Vector1", 0.0);
    sheet.is("Checkerboard UV=0.1,0.1 ColorA=1,0,0 ColorB=0,1,0 Frequency=1,1 > Out:Vector3", Vec3::Y);
    sheet.is("Checkerboard UV=0.6,0.1 ColorA=1,0,0 ColorB=0,1,0 Frequency=1,1 > Out:Vector3", Vec3::X);
    // Gradient noise is 0.5 at every lattice point, and with no angle the Voronoi points are a grid.
    sheet.is("GradientNoise UV=0.3,0.7 Scale=10 > Out:Vector1", 0.5);
    sheet.is("Voronoi UV=0.1,0.35 AngleOffset=0 CellDensity=5 > Out:Vector1 Cells:Vector1", 0.25);
    sheet
}

fn input() -> Sheet {
    let mut sheet = Sheet::default();
    sheet.set("Boolean > Out:Boolean", json!({"m_Value": true}), true);
    sheet.set("Integer > Out:Vector1", json!({"m_Value": 7}), 7.0);
    sheet.set("Slider > Out:Vector1", json!({"m_Value": {"x": 0.25, "y": 0, "z": 1}}), 0.25);
    sheet.set("Constant > Out:Vector1", json!({"m_constant": 1}), TAU);
    sheet.is("Time > Sine_Time:Vector1", TIME.sin());
    sheet.is("Time > Time:Vector1", TIME);
    let saved = json!({"r": 0.5, "g": 2, "b": 0, "a": 0.5});
    let color = |mode: u8, version: u8| json!({"m_SGVersion": version, "m_Color": {"color": saved, "mode": mode}});
    sheet.set("Color > Out:Vector4", color(1, 1), vec4(0.5, 2.0, 0.0, 0.5));
    sheet.set("Color > Out:Vector4", color(1, 0), vec4(0.21404, decode_srgb(2.0), 0.0, 0.5));
    sheet.is(
        "Blackbody Temperature=2000 > Out:Vector3",
        vec3(255.0, 100.04 * 2000f32.ln() - 623.6, 194.18 * 2000f32.ln() - 1448.6) / 255.0,
    );
    sheet.set("DielectricSpecular > Out:Vector1", json!({"m_Material": {"type": 5, "indexOfRefraction": 3}}), 0.25);
    sheet.set("MetalReflectance > Out:Vector3", json!({"m_Material": 3}), vec3(1.0, 0.766, 0.336));

    // Object, view, world and tangent space.
    let in_space = |at: At, v: Vec3, space: usize| {
        [left(rotation().inverse() * v / SCALE).normalize(), in_view(v), left(v), at.world_to_tangent(v)][space]
    };
    for space in 0..4 {
        let settings = || json!({"m_Space": space});
        sheet.at("Position > Out:Vector3", settings(), move |at| {
            [left(at.local), in_view(at.position - EYE), left(at.position), Vec3::ZERO][space]
        });
        sheet.at("NormalVector > Out:Vector3", settings(), move |at| in_space(at, at.normal, space));
        sheet.at("ViewDirection > Out:Vector3", settings(), move |at| in_space(at, at.view_dir, space));
    }
    sheet.at("TangentVector > Out:Vector3", json!({"m_Space": 2}), |at| left(at.tangent));
    sheet.at("BitangentVector > Out:Vector3", json!({"m_Space": 2}), |at| left(at.bitangent));
    sheet.at("ViewVector > Out:Vector3", json!({"m_Space": 2}), |at| left(EYE - at.position));
    sheet.at("Fresnel Normal:Normal@2 ViewDir:ViewDirection@2 Power=0.5 > Out:Vector1", Json::Null, |at| {
        (1.0 - at.normal.dot(at.view_dir)).sqrt()
    });
    let (point, mirror) = (vec3(1.0, 2.0, 3.0), Mat4::from_scale(vec3(1.0, 1.0, -1.0)));
    let model = mirror * world_from_local() * mirror;
    let transform =
        |from: u8, to: u8, kind: u8| json!({"m_Conversion": {"from": from, "to": to}, "m_ConversionType": kind});
    sheet.set("Transform In=1,2,3 > Out:Vector3", transform(0, 2, 0), model.transform_point3(point));
    sheet.set(
        "Transform In=1,2,3 > Out:Vector3",
        transform(4, 0, 1),
        model.inverse().transform_vector3(point).normalize(),
    );
    sheet.set(
        "Transform In=1,2,3 > Out:Vector3",
        transform(0, 1, 0),
        in_view(left(model.transform_point3(point)) - EYE),
    );
    sheet.at("Transform In=1,2,3 > Out:Vector3", transform(3, 2, 1), move |at| {
        left(at.tangent_to_world(point)).normalize()
    });
    let matrix = sheet.unity.add("TransformationMatrix > Out:Matrix4", json!({"m_MatrixType": 0}), &[]);
    sheet.wired("Multiply <A~ B~1,2,3,2", Json::Null, &[matrix], move |_| model * point.extend(2.0));
    sheet.at("UV > Out:Vector4", Json::Null, |at| upward(at.uv));
    sheet.at("TilingAndOffset UV:UV Tiling=2,3 Offset=0,0 > Out:Vector2", Json::Null, |at| {
        upward(at.uv) * vec2(2.0, 3.0)
    });
    sheet.is("VertexColor > Out:Vector4", Vec4::ONE);
    sheet.is("IsFrontFace > Out:Boolean", true);
    sheet.is("InstanceID > Out:Vector1", 0.0);
    sheet.is("EyeIndex > Out:Vector1", 0.0);
    sheet.is("Exposure > Out:Vector1", 1.0);

    let raw_depth = |eye: f32| (1.0 / eye - 1.0 / 1000.0) / (1.0 / 0.3 - 1.0 / 1000.0);
    let screen = |mode: u8| json!({"m_ScreenSpaceType": mode});
    sheet.at("ScreenPosition > Out:Vector4", screen(0), |at| upward(at.screen_uv));
    sheet.at("ScreenPosition > Out:Vector4", screen(1), move |at| {
        upward(at.screen_uv).extend(raw_depth(eye_depth(at.position))).extend(1.0) * eye_depth(at.position)
    });
    sheet.at("ScreenPosition > Out:Vector4", screen(2), |at| upward(at.screen_uv) * 2.0 - 1.0);
    sheet.at("ScreenPosition > Out:Vector4", screen(3), |at| (upward(at.screen_uv) * 2.0 - 1.0).fract_gl());
    sheet.at("ScreenPosition > Out:Vector4", screen(4), |at| upward(at.screen_uv) * SIDE as f32);
    for (class, mode) in [("SceneDepth", 0), ("SceneDepth", 1), ("SceneDepth", 2), ("HDSceneDepth", 2)] {
        let depth = sheet.unity.add(
            &format!("{class} UV:ScreenPosition > Out:Vector1"),
            json!({"m_DepthSamplingMode": mode}),
            &[],
        );
        let far = sheet.unity.plain("Camera > Far_Plane:Vector1 Position:Vector3", &[]);
        let eye = |at: At| eye_depth(at.floor());
        sheet.wired("Multiply <A~ <B~", Json::Null, &[depth, far], move |at| {
            [eye(at), raw_depth(eye(at)) * 1000.0, eye(at) * 1000.0][mode]
        });
    }
    let settings = json!({"m_DepthSamplingMode": 2});
    sheet.at("SceneDepthDifference SceneUV:ScreenPosition PositionWS:Position@2 > Out:Vector1", settings, |at| {
        eye_depth(at.floor()) - eye_depth(at.position)
    });
    sheet.is("SceneColor UV:ScreenPosition > Out:Vector3", FLOOR_COLOR);
    sheet.is("HDSceneColor UV:ScreenPosition > Out:Vector3", FLOOR_COLOR);
    sheet.set("UniversalSampleBuffer UV:ScreenPosition > Out:Vector4", json!({"m_BufferType": 2}), FLOOR_COLOR);
    sheet.is("Camera > Position:Vector3", left(EYE));
    sheet.is("Camera > Direction:Vector3", left(-EYE.normalize()));
    sheet.is("Object > Position:Vector3", left(ORIGIN));
    sheet.is("Object > Scale:Vector3", SCALE);
    sheet.is("Screen > Height:Vector1", SIDE as f32);
    sheet.at("Fog Position:Position@0 > Density:Vector1", Json::Null, |at| {
        1.0 - (-FOG_DENSITY * at.position.distance(EYE)).exp()
    });
    sheet.is("MainLightDirection > Out:Vector3", left(SUN));
    ["Ambient > Color/Sky:Vector3", "BakedGI > Out:Vector3", "ReflectionProbe > Out:Vector3"]
        .iter()
        .for_each(|spec| sheet.is(spec, AMBIENT));
    sheet
}

fn textures() -> Sheet {
    let mut sheet = Sheet::default();
    let held = json!({"m_Texture": texture_reference("image"), "m_Cubemap": texture_reference("image")});
    let with = |more: Json| {
        let mut settings = json!({"Texture": held, "Heightmap": held, "Cube": held});
        settings.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        settings
    };
    let (read, image) = (|uv: Vec2| Image.at(upward(uv)), "Texture:Texture2DInput Sampler:SamplerState");
    let texel = read(vec2(0.3, 0.8));
    sheet.set(&format!("SampleTexture2D {image} UV=0.3,0.8 > RGBA:Vector4"), with(Json::Null), texel);
    sheet.set(
        &format!("SampleTexture2D {image} UV=0.3,0.8 > G:Vector1"),
        with(json!({"m_TextureType": 1})),
        texel.y * 2.0 - 1.0,
    );
    sheet.at(&format!("SampleTexture2D {image} UV:UV > RGBA:Vector4"), with(Json::Null), |at| Image.at(at.uv));
    sheet.set(
        &format!("SampleTexture2D {image} UV=0.3,0.8 DDX=1,0 DDY=0,1 > RGBA:Vector4"),
        with(json!({"m_MipSamplingMode": 2})),
        Image.average(),
    );
    sheet.set(
        &format!("SampleTexture2DLOD {image} UV=0.3,0.8 LOD=5 > RGBA:Vector4"),
        with(Json::Null),
        Image.average(),
    );
    let asset = sheet.unity.add("Texture2DAsset > Out:Texture2D", held.clone(), &[]);
    let sampler = sheet.unity.add("SamplerState > Out:SamplerState", json!({"m_filter": 1, "m_wrap": 1}), &[]);
    let same =
        sheet.unity.plain("SplitTextureTransform <In:Texture2DInput > Texture_Only:Texture2D Tiling:Vector2", &[asset]);
    let spec = "SampleTexture2D <Texture:Texture2DInput <Sampler:SamplerState UV=1.5,0.8 > RGBA:Vector4";
    sheet.wired(spec, json!({"image": 0}), &[same, sampler], |_| Image.at(vec2(7.5, 1.5) / 8.0));
    sheet.set("Texture2DProperties Texture:Texture2DInput > Texel_Width:Vector1", with(Json::Null), 1.0 / Image::SIZE);
    sheet.set(
        &format!("CalculateLevelOfDetailTexture2D {image} UV:UV > Out:Vector1"),
        with(json!({"m_Clamp": true})),
        0.0,
    );
    let red = |x: f32, y: f32| read(vec2(x, y) / Image::SIZE).x;
    let gathered = vec4(red(2.5, 6.5), red(3.5, 6.5), red(3.5, 5.5), red(2.5, 5.5));
    sheet.set(&format!("GatherTexture2D {image} UV=0.3,0.8 Offset=1,0 > RGBA:Vector4"), with(Json::Null), gathered);
    sheet.is("SampleTexture3D Texture:Texture3DInput UV=0,0,0 > Out:Vector4", Vec4::ONE);
    let slope = |way: Vec2| (read(vec2(0.3, 0.8) + way * 0.0512).x - texel.x) * 4.0;
    let normal = vec3(1.0, 0.0, slope(Vec2::X)).cross(vec3(0.0, 1.0, slope(Vec2::Y))).normalize();
    sheet.set(
        &format!("NormalFromTexture {image} UV=0.3,0.8 Offset=0.8 Strength=4 > Out:Vector3"),
        with(Json::Null),
        normal,
    );
    let sides = read(vec2(0.6, 0.4)) * 0.2 + read(vec2(0.2, 0.6)) * 0.3 + read(vec2(0.2, 0.4)) * 0.5;
    sheet.set(
        &format!("Triplanar {image} Position=0.1,0.2,0.3 Normal=0.2,-0.3,0.5 Tile=2 Blend=1 > Out:Vector4"),
        with(Json::Null),
        sides,
    );
    // Unity's +Z is the middle of a panorama, and its +X is to the right of that.
    let ahead = Image.at(vec2(0.625, 0.5));
    sheet.set("SampleRawCubemap Cube:CubemapInput Dir=1,0,1 LOD=0 > Out:Vector4", with(Json::Null), ahead);
    sheet.set(
        "SampleCubemap Cube:CubemapInput ViewDir=1,0,-1 Normal=1,0,0 LOD=0 > Out:Vector4",
        with(Json::Null),
        ahead,
    );
    let slope = |at: At| at.world_to_tangent(at.view_dir).truncate() / at.normal.dot(at.view_dir);
    let heights = "Heightmap:Texture2DInput UVs=0.3,0.8 Amplitude=100";
    sheet.at(&format!("ParallaxMapping {heights} > Out:Vector2"), with(Json::Null), move |at| {
        vec2(0.3, 0.8) + slope(at) * (texel.y - 0.5)
    });
    // Black is the deepest that it goes.
    let black = json!({"Heightmap": {"m_DefaultType": 1}});
    sheet.at(&format!("ParallaxOcclusionMapping {heights} Steps=8 > Parallax_UVs:Vector2"), black, move |at| {
        vec2(0.3, 0.8) - slope(at)
    });

    let keys = |mode: u8| {
        json!({"m_SerializableMode": mode, "m_SerializableAlphaKeys": [{"x": 1, "y": 0.25}, {"x": 0, "y": 0.75}],
            "m_SerializableColorKeys": [{"x": 0, "y": 0, "z": 0, "w": 0}, {"x": 1, "y": 0.5, "z": 0, "w": 1}]})
    };
    for (mode, t, value) in
        [(0, 0.5, vec4(decode_srgb(0.5), decode_srgb(0.25), 0.0, 0.5)), (1, 0.1, vec4(1.0, decode_srgb(0.5), 0.0, 1.0))]
    {
        let gradient = sheet.unity.add("Gradient > Out:Gradient", keys(mode), &[]);
        sheet.wired(
            &format!("SampleGradient <Gradient:GradientInput Time={t} > Out:Vector4"),
            Json::Null,
            &[gradient],
            move |_| value,
        );
    }
    // Lightness is a cube root, so half way from black is an eighth of the light.
    let gradient = sheet.unity.add("Gradient > Out:Gradient", keys(2), &[]);
    let value = vec4(0.125, decode_srgb(0.5) / 8.0, 0.0, 0.5);
    sheet.wired("SampleGradient <Gradient:GradientInput Time=0.5 > Out:Vector4", Json::Null, &[gradient], move |_| {
        value
    });
    sheet
}

#[test]
fn mathematics_keeps_its_meaning() {
    math().check(Layout::New);
}

#[test]
fn colours_and_patterns_keep_their_meaning() {
    artistic().check(Layout::Old);
}

#[test]
fn inputs_are_in_unitys_spaces() {
    input().check(Layout::New);
}

#[test]
fn textures_and_gradients_read_as_in_unity() {
    textures().check(Layout::Old);
}

#[test]
fn noises_have_unitys_scale_and_range() {
    // Simple Noise has three octaves of weights 1/8, 1/4 and 1/2; Gradient Noise is Perlin's about 0.5.
    // Each deviation is the integral of the squared blending weights over a cell.
    for (class, mean, deviation, range) in
        [("Noise", 0.4375, 0.12, 0.0..0.875), ("GradientNoise", 0.5, 0.216, -0.21..1.21)]
    {
        let mut unity = Unity::default();
        let noise = unity.plain(&format!("{class} UV:UV Scale=100 > Out:Vector1"), &[]);
        let project = unity
            .finish(Layout::New, "Unlit", "<BaseColor:ColorRGB", Json::Null, &[noise])
            .import(Layout::New)
            .project();
        let mut stage = crate::support::stage(project, crate::support::PLANE);
        let picture = stage.values(&stage.view([128; 2], 0.0), None, Evaluator::Compiled).unwrap();
        let average =
            |of: &dyn Fn(f32) -> f32| picture.pixels().map(|pixel| of(pixel[0])).sum::<f32>() / 128f32.powi(2);
        crate::support::assert_close(
            &[average(&|x| x), average(&|x| (x - mean).powi(2)).sqrt()],
            &[mean, deviation],
            0.02,
        );
        assert!(picture.pixels().all(|pixel| range.contains(&pixel[0])));
    }
}

/// The files that the damage tests start from.
pub fn samples() -> impl Iterator<Item = Unity> {
    [math(), artistic(), input(), textures()].into_iter().map(|sheet| sheet.unity)
}

#[test]
fn every_row_of_the_table_is_tested() {
    let tested: String = samples().map(|unity| unity.text(Layout::New)).collect();
    let rows =
        include_str!("../../../src/import/unity/nodes.table").lines().filter_map(|line| Some(line.split_once(": ")?.0));
    let classes = rows.filter(|class| {
        class.chars().all(char::is_alphanumeric) && !["Noise", "CustomFunction", "CustomInterpolator"].contains(class)
    });
    let untested = classes
        .filter(|class| !tested.contains(&format!(".{class}Node\"")) && !tested.contains(&format!(".{class}\"")));
    assert_eq!(untested.collect::<Vec<_>>(), [""; 0]);
}
