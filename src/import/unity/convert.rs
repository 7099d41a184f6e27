//! Converts a file's nodes, each after those that it reads, and the subgraphs that they use.

use super::assets::{extension, guid_of};
use super::builder::Builder;
use super::converter::Converter;
use super::evaluate::Scope;
use super::file::{self, File, Node, Slot, SlotRef, asset_guid};
use super::flatness::Dependence;
use super::importer::{Importer, Interface, Subgraph};
use super::materials::MaterialReader;
use super::mesh_axes::keep_mesh_axes;
use super::presets::Materials;
use super::table::{Row, TABLE};
use super::term::Outcome;
use crate::base::{GradientBlend, Location, Problem, Problems, follow_links};
use crate::document::{Graph, MAX_NODES};
use crate::import::imported::Imported;
use crate::project::{MAX_NESTING, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;
use std::rc::Rc;

/// The most subgraph files that one import converts.
pub const MAX_SUBGRAPHS: usize = 1_000;

/// Whether the name ends in `.shadergraph`, `.shadersubgraph` or `.mat`, in any letter case.
pub fn is_unity_file(path: &Path) -> bool {
    matches!(extension(path).as_str(), "shadergraph" | "shadersubgraph" | "mat")
}

/// Converts a graph, a subgraph or a material's graph that is to be saved as `destination`, with its own subgraphs
/// beside it. The graph's materials become its defaults and presets.
///
/// ```no_run
/// let imported = fogwire::import::unity("Dissolve.shadergraph".as_ref(), "dissolve.ron".as_ref())?;
/// eprint!("{}", imported.warnings);
/// imported.write(false)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn unity(file: &Path, destination: &Path) -> Result<Imported, Problem> {
    let absolute = |path: &Path| {
        let location = Location::new(path);
        let on_disk = location.path().map(Path::to_owned);
        on_disk.ok_or_else(|| Problem::error("importing needs a file on disk").in_file(&location))
    };
    let file = absolute(file)?;
    let destination = absolute(destination)?;
    let real_destination = follow_links(&destination);
    if is_unity_file(&real_destination) || extension(&real_destination) == "meta" {
        let problem = Problem::error("importing never writes over Unity's files").with_help("name a `.ron` file");
        return Err(problem.in_file(&Location::new(destination)));
    }
    let mut importer = Importer::new(&file, &destination);
    let mut reader = MaterialReader::new(&mut importer.assets);
    let named = (extension(&file) == "mat").then(|| reader.read(&file)).transpose()?;
    let (graph_file, guid) = match &named {
        Some(material) => reader.graph_of(material).map(|(path, guid)| (path, Some(guid)))?,
        None => (file.clone(), guid_of(&file).filter(|_| extension(&file) == "shadergraph")),
    };
    let (mut others, left_out) = guid.map(|guid| reader.users_of(&guid)).unwrap_or_default();
    others.retain(|other| named.as_ref().is_none_or(|named| named.file != other.file));
    importer.warnings.extend(left_out.into_iter().map(|warning| (warning, ())));
    let materials = Materials { named: named.as_ref(), others: &others };
    let (graph, _) = convert_file(&graph_file, Given { materials, tiled: &[] }, &mut importer)?;
    let warnings = Problems(importer.warnings.into_keys().collect());
    let inputs = importer.assets.used().chain([file]).map(Location::new);
    let inputs = inputs.chain(others.into_iter().map(|material| material.file)).collect();
    Ok(Imported { graph, destination, subgraphs: importer.subgraphs, other_files: Vec::new(), warnings, inputs })
}

/// What a file is converted with, beside its own contents.
#[derive(Clone, Copy)]
struct Given<'a> {
    materials: Materials<'a>,
    /// The GUIDs of a subgraph's textures that come with tiling and offset, for which it gains inputs.
    tiled: &'a [String],
}

fn convert_file(path: &Path, given: Given, importer: &mut Importer) -> Result<(Graph, Interface), Problem> {
    let location = Location::new(path);
    let file = file::read(&location)?;
    importer.open.push(path.to_owned());
    let converted = convert(&file, &location, given, importer);
    importer.open.pop();
    let (mut graph, interface) = converted?;
    graph.name_choices();
    let source = Source { graph: &graph, file: &Location::new(&importer.destination), imports: &importer.imports };
    graph.layout = crate::edit::layout::remove_overlaps(source);
    Ok((graph, interface))
}

/// Converts a subgraph, once, or says why it cannot be.
fn convert_subgraph(guid: &str, tiled: &[String], importer: &mut Importer) -> Outcome<Rc<Subgraph>> {
    let key = (guid.to_owned(), tiled.to_vec());
    if let Some(known) = importer.converted.get(&key) {
        return known.clone();
    }
    let path = importer.assets.find(guid).ok_or_else(|| format!("no subgraph in the project has the GUID {guid}"))?;
    if importer.open.contains(&path) {
        return Err("the subgraph contains itself".into());
    } else if importer.open.len() >= MAX_NESTING {
        return Err(format!("subgraphs can nest {MAX_NESTING} deep at most"));
    } else if importer.converted.len() >= MAX_SUBGRAPHS {
        return Err(format!("one import can convert {MAX_SUBGRAPHS} subgraphs at most"));
    }
    let converted = match convert_file(&path, Given { materials: Materials::default(), tiled }, importer) {
        Ok((graph, interface)) => Ok(Rc::new(importer.add_subgraph(&path, graph, interface))),
        Err(problem) => Err(problem.to_string()),
    };
    importer.converted.insert(key, converted.clone());
    converted
}

fn convert(
    file: &File,
    location: &Location,
    given: Given,
    importer: &mut Importer,
) -> Result<(Graph, Interface), Problem> {
    let error = |message: String| Problem::error(message).in_file(location);
    let no_node = Node::default();
    let mut converter = Converter {
        file,
        location,
        importer,
        builder: Builder::default(),
        graph: Graph::default(),
        interface: Interface::default(),
        properties: FxHashMap::default(),
        bindings: Vec::new(),
        material: None,
        preset_materials: Vec::new(),
        texture_faults: FxHashSet::default(),
        dependences: vec![Dependence::default(); file.nodes.len()],
        gradient_blend: GradientBlend::Linear,
        node: &no_node,
        width: 1,
        roots: Vec::new(),
        quoted: FxHashSet::default(),
        outputs: FxHashMap::default(),
    };
    converter.graph.settings.name = location.stem().into();
    converter.choose_gradient_blend();
    converter.declare_properties(given.tiled);
    let read: FxHashSet<SlotRef> =
        file.nodes.iter().flat_map(|node| &node.inputs).filter_map(|slot| slot.source).collect();
    let cycle = |node: &Node| error(format!("the wires through `{}` form a cycle", node.title()));
    for index in order(&file.nodes).map_err(cycle)? {
        converter.convert_node(index, &read);
        if converter.builder.nodes.len() > MAX_NODES {
            return Err(error(format!("the graph would have more than the limit of {MAX_NODES} nodes")));
        }
    }
    converter.apply_materials(given.materials);
    let end = converter.convert_outputs().map_err(error)?;
    converter.place(end);
    keep_mesh_axes(&mut converter.graph);
    Ok((converter.graph, converter.interface))
}

/// Node indices with sources first, or a node in a cycle.
fn order(nodes: &[Node]) -> Result<Vec<usize>, &Node> {
    enum Step {
        Start(usize),
        /// Its sources are finished.
        Finish(usize),
    }
    let mut order = Vec::new();
    let mut started = vec![false; nodes.len()];
    let mut finished = vec![false; nodes.len()];
    let mut stack: Vec<Step> = (0..nodes.len()).rev().map(Step::Start).collect();
    while let Some(step) = stack.pop() {
        match step {
            Step::Start(index) if finished[index] => {}
            Step::Start(index) if started[index] => return Err(&nodes[index]),
            Step::Start(index) => {
                started[index] = true;
                stack.push(Step::Finish(index));
                stack.extend(nodes[index].inputs.iter().filter_map(|slot| Some(Step::Start(slot.source?.node))));
            }
            Step::Finish(index) => {
                finished[index] = true;
                order.push(index);
            }
        }
    }
    Ok(order)
}

impl Converter<'_> {
    fn convert_node(&mut self, index: usize, read: &FxHashSet<SlotRef>) {
        self.enter(index);
        self.dependences[index] = self.dependence_of(self.node);
        let output = |slot: &Slot| SlotRef { node: index, id: slot.id };
        let slots = self.node.outputs.iter().enumerate();
        let mut wanted: Vec<(usize, &Slot)> = slots.clone().filter(|(_, slot)| read.contains(&output(slot))).collect();
        // A node that feeds nothing is kept, by its first output.
        let is_unread = wanted.is_empty();
        if is_unread {
            wanted.extend(slots.take(1));
        }
        let mut placeholder = None;
        for (place, slot) in wanted {
            let mut term = match self.convert_output(index, slot) {
                Ok(term) => term,
                Err(why) => placeholder.get_or_insert_with(|| self.placeholder(&why))[place].clone(),
            };
            if is_unread {
                self.roots.extend(term.node());
            }
            if let Some(width) = slot.width() {
                term = self.builder.cast(&term, width);
            }
            self.outputs.insert(output(slot), term);
        }
    }

    fn convert_output(&mut self, index: usize, slot: &Slot) -> Outcome {
        if self.node.kind() == "SubGraph" {
            let guid = asset_guid(&self.node.object.json["m_SerializedSubGraph"]).ok_or("it names no subgraph")?;
            let subgraph = convert_subgraph(&guid, &self.tiled_inputs(), self.importer)?;
            self.dependences[index] = self.dependences[index].with(subgraph.interface.dependence);
            return self.subgraph_output(&subgraph, slot);
        }
        self.special().unwrap_or_else(|| self.by_table(slot))
    }

    fn by_table(&mut self, slot: &Slot) -> Outcome {
        let row: &Row = TABLE.rows.get(self.node.kind()).ok_or("Fogwire has no such node")?;
        let only = || row.iter().find(|(name, _)| *name == "Out").filter(|_| self.node.outputs.len() == 1);
        let output = row.iter().find(|(name, _)| slot.is_named(name)).or_else(only);
        let (_, expr) = output.ok_or_else(|| format!("Fogwire has nothing like its `{}` output", slot.name()))?;
        let scope = Scope { row: Some(row), settings: Some(&self.node.object.json), params: &[], is_result: true };
        let term = self.evaluate(expr, scope)?;
        let follows_inputs = slot.is_dynamic() && self.node.inputs.iter().any(Slot::is_dynamic);
        Ok(if follows_inputs { self.builder.cast(&term, self.width) } else { term })
    }
}
