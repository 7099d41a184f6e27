//! Makes a layout of panels that was read from a file fit to show.

use super::dock::default_layout;
use crate::editor::commands::panel::Panel;
use egui::{Vec2, vec2};
use egui_dock::{DockState, Node, NodeIndex, Surface, SurfaceIndex, Tree, WindowState};

/// What a floating window has around its panels: a margin on each side, and a row above.
const MARGIN: f32 = 10.0;
const HEADER: Vec2 = vec2(0.0, 25.0);

/// egui_dock trusts its indices, so a layout that it could not have made gives way to the default.
pub fn restored(mut layout: DockState<Panel>) -> DockState<Panel> {
    let is_main = |surface: &Surface<Panel>| matches!(surface, Surface::Main(_));
    let has_one_main = layout.iter_surfaces().enumerate().all(|(index, surface)| is_main(surface) == (index == 0));
    let has_whole_trees = layout.iter_surfaces().filter_map(Surface::node_tree).all(|tree| is_whole(tree, 0));
    let count = |panel: &Panel| layout.iter_all_tabs().filter(|(_, tab)| *tab == panel).count();
    let is_sound = has_one_main
        && has_whole_trees
        && count(&Panel::Graph) == 1
        && Panel::ALL.iter().all(|panel| count(panel) <= 1);
    let Some((graph, _)) = is_sound.then(|| layout.find_main_surface_tab(&Panel::Graph)).flatten() else {
        return default_layout();
    };
    for surface in layout.iter_surfaces_mut() {
        let Surface::Window(tree, window) = surface else { continue };
        tree.set_focused_node(NodeIndex::root());
        // egui holds a window's place and whether it is folded, and keeps neither between runs. A new one is unfolded.
        *window = WindowState::default();
        if let Some(rect) = tree[NodeIndex::root()].rect().filter(|rect| rect.is_finite() && rect.is_positive()) {
            window.set_position(rect.min - Vec2::splat(MARGIN) - HEADER).set_size(rect.size() + HEADER);
        }
    }
    layout.set_focused_node_and_surface((SurfaceIndex::main(), graph));
    layout
}

fn is_whole(tree: &Tree<Panel>, index: usize) -> bool {
    match tree.iter().nth(index) {
        Some(Node::Leaf { tabs, active, scroll, .. }) => {
            active.0 < tabs.len()
                && scroll.is_finite()
                && is_unused(tree, 2 * index + 1)
                && is_unused(tree, 2 * index + 2)
        }
        Some(Node::Vertical { fraction, .. } | Node::Horizontal { fraction, .. }) => {
            (0.0..=1.0).contains(fraction) && is_whole(tree, 2 * index + 1) && is_whole(tree, 2 * index + 2)
        }
        Some(Node::Empty) | None => false,
    }
}

fn is_unused(tree: &Tree<Panel>, index: usize) -> bool {
    let is_bare =
        |node: &Node<Panel>| node.is_empty() && is_unused(tree, 2 * index + 1) && is_unused(tree, 2 * index + 2);
    tree.iter().nth(index).is_none_or(is_bare)
}
