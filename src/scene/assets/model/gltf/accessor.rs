//! Reads a glTF file's buffers as numbers, of whatever type they are stored in.

use super::document::{Document, item, read_uri, typed_item};
use super::meshopt::Compressed;
use crate::base::Location;
use crate::scene::assets::model::source::{Budget, within_limit};
use gltf_json::accessor::ComponentType;
use gltf_json::validation::Checked::Valid;
use gltf_json::validation::USize64;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

pub struct Data<'a> {
    pub document: &'a Document<'a>,
    pub budget: Budget,
    file: &'a Location,
    /// Each is read when first needed, since one that stands in for compressed data need not be there.
    buffers: Vec<OnceLock<Result<Vec<u8>, String>>>,
    /// One for each buffer view.
    decompressed: Vec<OnceLock<Result<Vec<u8>, String>>>,
}

/// An accessor's values, one after another.
pub struct Values<T> {
    pub numbers: Vec<T>,
    /// How many numbers make a value.
    pub width: usize,
}

impl<T> Values<T> {
    pub fn count(&self) -> usize {
        self.numbers.len() / self.width
    }

    pub fn iter(&self) -> std::slice::ChunksExact<'_, T> {
        self.numbers.chunks_exact(self.width)
    }
}

/// What an accessor is read as.
pub trait Number: Copy + Default {
    const IS_WHOLE: bool;
    /// `unit` is the stored number that stands for 1, if the accessor is normalised.
    fn from_stored(stored: f64, unit: Option<f64>) -> Self;
}

impl Number for f32 {
    const IS_WHOLE: bool = false;
    fn from_stored(stored: f64, unit: Option<f64>) -> f32 {
        unit.map_or(stored, |unit| (stored / unit).max(-1.0)) as f32
    }
}

impl Number for u32 {
    const IS_WHOLE: bool = true;
    fn from_stored(stored: f64, _: Option<f64>) -> u32 {
        stored as u32
    }
}

/// How an accessor's values are stored.
#[derive(Clone, Copy)]
pub struct Layout {
    component: ComponentType,
    pub width: usize,
    pub unit: Option<f64>,
}

pub fn size(value: USize64) -> usize {
    value.0.try_into().unwrap_or(usize::MAX)
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document<'a>, file: &'a Location) -> Data<'a> {
        Data {
            document,
            budget: Budget::default(),
            file,
            buffers: document.root.buffers.iter().map(|_| OnceLock::new()).collect(),
            decompressed: document.root.buffer_views.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Some bytes of a buffer.
    pub fn bytes(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], String> {
        let entry = item(&self.document.root.buffers, buffer, "buffer")?;
        let bytes = match &entry.uri {
            Some(uri) => {
                let read = self.buffers[buffer].get_or_init(|| read_uri(self.file, uri));
                read.as_deref().map_err(|cause| format!("buffer {buffer}: {cause}"))?
            }
            None => self.document.binary_chunk.as_deref().ok_or("its binary chunk is missing")?,
        };
        let wanted = size(entry.byte_length);
        if bytes.len() < wanted {
            return Err(format!("buffer {buffer} is cut short: it has {} of its {wanted} bytes", bytes.len()));
        }
        bytes.get(offset..offset.saturating_add(length)).ok_or_else(|| format!("buffer {buffer} is cut short"))
    }

    pub fn view(&self, index: usize) -> Result<&[u8], String> {
        let view = item(&self.document.root.buffer_views, index, "buffer view")?;
        let Some(compressed) = Compressed::of(&self.document.json["bufferViews"][index]) else {
            return self.bytes(view.buffer.value(), view.byte_offset.map_or(0, size), size(view.byte_length));
        };
        let decode = || compressed.and_then(|compressed| compressed.decode(self));
        self.decompressed[index].get_or_init(decode).as_deref().map_err(|cause| format!("buffer view {index}: {cause}"))
    }

    /// `what` names the values in messages, as "positions" does.
    pub fn layout<T: Number>(&self, index: usize, what: &str, widths: RangeInclusive<usize>) -> Result<Layout, String> {
        use ComponentType::{F32, I8, I16, U8, U16, U32};
        let accessor = item(&self.document.root.accessors, index, "accessor")?;
        let wrong = || format!("its {what} (accessor {index}) have the wrong type or size");
        let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else { return Err(wrong()) };
        let is_sound = widths.contains(&shape.multiplicity()) && accessor.count.0 > 0;
        if !is_sound || (T::IS_WHOLE && !matches!(component.0, U8 | U16 | U32)) {
            return Err(wrong());
        }
        within_limit(size(accessor.count))?;
        self.budget.spend(size(accessor.count) * shape.multiplicity())?;
        let unit = match component.0 {
            I8 => Some(127.0),
            U8 => Some(255.0),
            I16 => Some(32767.0),
            U16 => Some(65535.0),
            U32 | F32 => None,
        };
        Ok(Layout { component: component.0, width: shape.multiplicity(), unit: unit.filter(|_| accessor.normalized) })
    }

    pub fn read<T: Number>(
        &self,
        index: usize,
        what: &str,
        widths: RangeInclusive<usize>,
    ) -> Result<Values<T>, String> {
        let layout = self.layout::<T>(index, what, widths)?;
        let accessor = &self.document.root.accessors[index];
        let located = |cause: String| format!("its {what} (accessor {index}): {cause}");
        let count = size(accessor.count);
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.unpack(view, accessor.byte_offset.map_or(0, size), count, layout).map_err(located)?,
            None => vec![T::default(); count * layout.width],
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(sparse, layout, &mut numbers).map_err(located)?;
        }
        Ok(Values { numbers, width: layout.width })
    }

    fn apply_sparse<T: Number>(
        &self,
        sparse: &gltf_json::accessor::sparse::Sparse,
        layout: Layout,
        numbers: &mut [T],
    ) -> Result<(), String> {
        let Valid(component) = sparse.indices.component_type else {
            return Err("its sparse indices have no type".into());
        };
        let count = size(sparse.count).min(numbers.len() / layout.width);
        let index_layout = Layout { component: component.0, width: 1, unit: None };
        let indices =
            self.unpack::<u32>(sparse.indices.buffer_view, size(sparse.indices.byte_offset), count, index_layout)?;
        let values = self.unpack::<T>(sparse.values.buffer_view, size(sparse.values.byte_offset), count, layout)?;
        for (index, value) in indices.into_iter().zip(values.chunks_exact(layout.width)) {
            let replaced = numbers.chunks_exact_mut(layout.width).nth(index as usize);
            replaced.ok_or("a sparse index is past its end")?.copy_from_slice(value);
        }
        Ok(())
    }

    fn unpack<T: Number>(
        &self,
        view: gltf_json::Index<gltf_json::buffer::View>,
        offset: usize,
        count: usize,
        Layout { component, width, unit }: Layout,
    ) -> Result<Vec<T>, String> {
        let packed = width * component.size();
        let stride = typed_item(&self.document.root.buffer_views, view, "buffer view")?.byte_stride;
        let stride = stride.map_or(packed, |stride| stride.0.max(packed));
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(packed));
        let bytes =
            self.view(view.value())?.get(offset..offset.saturating_add(length)).ok_or("its data is cut short")?;
        let values = bytes.chunks(stride).map(|value| &value[..packed]);
        let mut numbers = Vec::with_capacity(count * width);
        match component {
            ComponentType::I8 => extend(&mut numbers, values, i8::from_le_bytes, unit),
            ComponentType::U8 => extend(&mut numbers, values, u8::from_le_bytes, unit),
            ComponentType::I16 => extend(&mut numbers, values, i16::from_le_bytes, unit),
            ComponentType::U16 => extend(&mut numbers, values, u16::from_le_bytes, unit),
            ComponentType::U32 => extend(&mut numbers, values, u32::from_le_bytes, unit),
            ComponentType::F32 => extend(&mut numbers, values, f32::from_le_bytes, unit),
        }
        Ok(numbers)
    }
}

fn extend<'a, T: Number, S: Into<f64>, const N: usize>(
    numbers: &mut Vec<T>,
    values: impl Iterator<Item = &'a [u8]>,
    parse: impl Fn([u8; N]) -> S,
    unit: Option<f64>,
) {
    for value in values {
        numbers.extend(value.as_chunks().0.iter().map(|bytes| T::from_stored(parse(*bytes).into(), unit)));
    }
}
