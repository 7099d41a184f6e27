//! The exports that the program holds.

use bevy::prelude::*;

pub struct Effect {
    pub name: &'static str,
    pub add_plugin: fn(&mut App),
    pub kind: Kind,
}

pub enum Kind {
    Surface { mesh: fn() -> Mesh, add_material: fn(&mut EntityWorldMut) },
    Screen { add_to_camera: fn(&mut EntityWorldMut) },
}

pub fn add_material<M: Material + Default>(entity: &mut EntityWorldMut) {
    let material = entity.resource_mut::<Assets<M>>().add(M::default());
    entity.insert(MeshMaterial3d(material));
}

fn add_plugin<P: Plugin>(app: &mut App, plugin: P) {
    if !app.is_plugin_added::<P>() {
        app.add_plugins(plugin);
    }
}

macro_rules! kind {
    (surface, $module:ident, $material:ident) => {
        Kind::Surface { mesh: effects::$module::mesh, add_material: add_material::<effects::$module::$material> }
    };
    (screen, $module:ident, $material:ident) => {
        Kind::Screen { add_to_camera: |camera| _ = camera.insert(effects::$module::$material::default()) }
    };
}

macro_rules! catalog {
    ($($kind:ident $module:ident: $material:ident, $plugin:ident;)*) => {
        #[path = "effects"]
        pub mod effects {
            $(pub mod $module;)*
        }

        pub fn find(name: &str) -> Option<Effect> {
            let all = [$(Effect {
                name: stringify!($module),
                add_plugin: |app| add_plugin(app, effects::$module::$plugin),
                kind: kind!($kind, $module, $material),
            }),*];
            all.into_iter().find(|effect| effect.name == name)
        }
    };
}

catalog! {
    // Every graph of `graphs`.
    screen bloom_dirt: BloomAndLensDirtMaterial, BloomAndLensDirtMaterialPlugin;
    surface cloud_bank: CloudBankMaterial, CloudBankMaterialPlugin;
    surface cumulus: CumulusMaterial, CumulusMaterialPlugin;
    surface dissolve: DissolveMaterial, DissolveMaterialPlugin;
    surface fire: FireMaterial, FireMaterialPlugin;
    surface force_field: ForceFieldMaterial, ForceFieldMaterialPlugin;
    screen height_fog: HeightFogMaterial, HeightFogMaterialPlugin;
    surface hologram: HologramMaterial, HologramMaterialPlugin;
    surface layered_fog: LayeredFogMaterial, LayeredFogMaterialPlugin;
    surface lens_flare: LensFlareMaterial, LensFlareMaterialPlugin;
    surface lighthouse_beam: LighthouseBeamMaterial, LighthouseBeamMaterialPlugin;
    surface lighthouse_beam_plain: LighthouseBeamPlainMaterial, LighthouseBeamPlainMaterialPlugin;
    surface lighthouse_mist: LighthouseInMistMaterial, LighthouseInMistMaterialPlugin;
    surface lit_particles: LitParticlesMaterial, LitParticlesMaterialPlugin;
    surface lit_particles_blend: LitParticlesTwoBakesMaterial, LitParticlesTwoBakesMaterialPlugin;
    surface lit_particles_live: LitParticlesLiveBakeMaterial, LitParticlesLiveBakeMaterialPlugin;
    surface lit_particles_per_vertex: LitParticlesPerVertexMaterial, LitParticlesPerVertexMaterialPlugin;
    surface outline: OutlineMaterial, OutlineMaterialPlugin;
    surface raymarched_clouds: RaymarchedCloudsMaterial, RaymarchedCloudsMaterialPlugin;
    surface six_way_smoke: SixWaySmokeMaterial, SixWaySmokeMaterialPlugin;
    surface sliced_clouds: SlicedCloudsMaterial, SlicedCloudsMaterialPlugin;
    surface sliced_sphere: SlicedSphereMaterial, SlicedSphereMaterialPlugin;
    surface stylised_water: StylisedWaterMaterial, StylisedWaterMaterialPlugin;
    surface sun_shafts: SunShaftsMaterial, SunShaftsMaterialPlugin;
    surface toon: ToonMaterial, ToonMaterialPlugin;
    surface vertical_fog: VerticalFogMaterial, VerticalFogMaterialPlugin;
    surface water_intersection: WaterIntersectionMaterial, WaterIntersectionMaterialPlugin;
    // Those of `hosts/bevy/cases`.
    surface attributes: AttributesMaterial, AttributesMaterialPlugin;
    surface bubble: BubbleMaterial, BubbleMaterialPlugin;
    surface changing: ChangingMaterial, ChangingMaterialPlugin;
    surface cutout: CutoutMaterial, CutoutMaterialPlugin;
    surface glass: GlassMaterial, GlassMaterialPlugin;
    surface haze: HazeMaterial, HazeMaterialPlugin;
    surface mist: MistMaterial, MistMaterialPlugin;
    surface mist_full: MistMaterial, MistMaterialPlugin;
    surface painted: PaintedMaterial, PaintedMaterialPlugin;
    surface ripples: RipplesMaterial, RipplesMaterialPlugin;
    screen shafts: ShaftsMaterial, ShaftsMaterialPlugin;
    surface stain: StainMaterial, StainMaterialPlugin;
    surface styled: StyledMaterial, StyledMaterialPlugin;
    surface sunflower: SunflowerMaterial, SunflowerMaterialPlugin;
    surface veils: VeilsMaterial, VeilsMaterialPlugin;
}
