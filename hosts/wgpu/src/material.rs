//! Draws objects with their materials' pipelines and values.

use crate::Result;
use crate::frame::{DEPTH, Frame, HDR};
use crate::gpu::Source;
use crate::layer::Stage;
use crate::manifest::{Material, Object};
use crate::placement::Placement;
use serde_json::json;
use wgpu::CompareFunction;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DrawKind {
    /// With the material's own `cull`.
    Whole,
    BackFaces,
    FrontFaces,
    Shadow,
}

impl<'a> Frame<'a> {
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        draws: impl IntoIterator<Item = (&'a Object, DrawKind)>,
        stage: Stage,
    ) -> Result<()> {
        for (object, kind) in draws {
            let material = self.manifest.material(object);
            let key = (&*material.vertex.file, kind, stage);
            if !self.pipelines.contains_key(&key) {
                self.pipelines.insert(key, self.pipeline(material, kind, stage)?);
            }
            let mut values = object.values.clone();
            let params = values.entry("params").or_insert(json!({}));
            for (field, param) in material.params.iter().filter_map(|param| Some((param["field"].as_str()?, param))) {
                params[field] = params.get(field).unwrap_or(&param["default"]).clone();
            }
            values.insert("object".into(), Placement::new(object, self.options.time).uniform());
            let mut sources = self.shared.clone();
            sources.extend(values.into_iter().map(|(name, value)| (name, Source::Value(value))));
            self.gpu.bind(pass, &self.pipelines[&key], &material.bindings, &sources)?;
            match &object.mesh {
                Some(mesh) => self.gpu.draw_mesh(pass, mesh, &material.attributes)?,
                None => pass.draw(0..3, 0..1),
            }
        }
        Ok(())
    }

    pub fn pipeline(&self, material: &Material, kind: DrawKind, stage: Stage) -> Result<wgpu::RenderPipeline> {
        let is_shadow = kind == DrawKind::Shadow;
        let cull_mode = match kind {
            DrawKind::Whole => material.cull,
            DrawKind::BackFaces => Some(wgpu::Face::Front),
            DrawKind::FrontFaces => Some(wgpu::Face::Back),
            DrawKind::Shadow => None,
        };
        let module = &self.gpu.shader(&material.vertex.file)?;
        let is_surface = material.pass != "screen";
        let attributes = material
            .attributes
            .iter()
            .map(|at| [wgpu::VertexAttribute { format: at.format, offset: 0, shader_location: at.location }]);
        let attributes: Vec<_> = attributes.collect();
        let buffers = attributes.iter().map(|attributes| {
            Some(wgpu::VertexBufferLayout {
                array_stride: attributes[0].format.size(),
                step_mode: Default::default(),
                attributes,
            })
        });
        let is_in_layer = stage != Stage::Plain;
        let compare = match (material.depth.test || is_in_layer, self.options.is_reversed) {
            // A screen graph lies at a depth of 0, which is also what marks a filled pixel under standard depth.
            (true, false) if !is_surface => CompareFunction::Less,
            (true, true) if !is_shadow => CompareFunction::GreaterEqual,
            (false, _) if !is_shadow => CompareFunction::Always,
            _ => CompareFunction::LessEqual,
        };
        let format = if stage == Stage::Small { HDR } else { self.options.format };
        let target = (!is_shadow).then_some(Some(wgpu::ColorTargetState { blend: material.blend, ..format.into() }));
        let fragment = wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: target.as_slice(),
        };
        Ok(self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&material.vertex.file),
            layout: Some(&self.gpu.layout(&material.bindings)),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &buffers.collect::<Vec<_>>(),
            },
            fragment: (!is_shadow || material.discards).then_some(fragment),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: (is_surface || is_in_layer).then(|| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(material.depth.write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_surface && !is_shadow && stage != Stage::Small { self.options.samples } else { 1 },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        }))
    }
}
