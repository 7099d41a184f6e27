//! What follows from the order of a graph's wires: cycles, and which nodes are inside which loop.

use super::checked::{Checked, Feed};
use super::limits::MAX_LOOP_DEPTH;
use crate::base::Problem;
use crate::library::Primitive;
use smallvec::SmallVec;

/// A message names this many nodes of a cycle.
const MOST_NAMED: usize = 12;

pub fn break_cycles_and_find_zones(checked: &mut Checked, problems: &mut Vec<Problem>) {
    let order = sources_first(checked, problems);
    let is_loop = |node: &u32| matches!(checked.primitive(*node), Some(Primitive::Repeat | Primitive::RepeatEnd));
    if order.iter().any(is_loop) {
        find_zones(checked, &order, problems);
        for sink in [checked.output, checked.result].into_iter().flatten() {
            problems.extend(checked.zones[sink as usize].iter().map(|&start| sideways(checked, sink, start)));
        }
    }
}

/// Orders the nodes so that each follows what feeds it, cutting the wires that prevent it.
fn sources_first(checked: &mut Checked, problems: &mut Vec<Problem>) -> Vec<u32> {
    const NEW: u32 = u32::MAX;
    const DONE: u32 = u32::MAX - 1;
    // For a node on the stack, its place there.
    let mut state = vec![NEW; checked.nodes.len()];
    let mut order = Vec::with_capacity(state.len());
    let mut stack: Vec<(u32, usize)> = Vec::new();
    for start in 0..state.len() {
        if state[start] == NEW {
            state[start] = 0;
            stack.push((start as u32, 0));
        }
        while let Some((node, next_port)) = stack.last_mut() {
            let node = *node;
            let unfinished = |(feed, port): (&Feed, usize)| match *feed {
                Feed::Wire { node, .. } if state[node as usize] != DONE => Some((port, node)),
                _ => None,
            };
            let Some((port, source)) = checked.feeds(node)[*next_port..].iter().zip(*next_port..).find_map(unfinished)
            else {
                state[node as usize] = DONE;
                order.push(node);
                stack.pop();
                continue;
            };
            *next_port = port + 1;

            match state[source as usize] {
                NEW => {
                    state[source as usize] = stack.len() as u32;
                    stack.push((source, 0));
                }
                place => {
                    problems.push(checked.at_port(cycle(checked, &stack[place as usize..]), node, port));
                    checked.feeds[checked.nodes[node as usize].inputs.start as usize + port] = Feed::Default;
                }
            }
        }
    }
    order
}

fn cycle(checked: &Checked, members: &[(u32, usize)]) -> Problem {
    let mut names: Vec<&str> =
        members.iter().rev().take(MOST_NAMED).map(|(node, _)| checked.id(*node).as_str()).collect();
    if members.len() > MOST_NAMED {
        names.push("...");
    }
    names.push(names[0]);
    Problem::error(format!("the wires form a cycle: {}", names.join(" -> ")))
        .with_help("remove one of these wires; to feed a value back, use a Repeat zone")
}

fn find_zones(checked: &mut Checked, order: &[u32], problems: &mut Vec<Problem>) {
    let mut zones: Vec<SmallVec<[u32; 2]>> = vec![SmallVec::new(); order.len()];
    for &node in order {
        let mut open: SmallVec<[u32; 2]> =
            checked.sources(node).flat_map(|source| zones[source as usize].clone()).collect();
        let mut fault = None;
        match checked.primitive(node) {
            Some(Primitive::Repeat) => open.push(node),
            Some(Primitive::RepeatEnd) => match checked.zone_start(node) {
                Some(start) => open.retain(|zone| *zone != start),
                None => fault = Some("wire the `zone` output of a `repeat` node to this node's `zone`".to_owned()),
            },
            _ => {}
        }
        open.sort_unstable();
        open.dedup();
        if open.len() > MAX_LOOP_DEPTH {
            fault = Some(format!("loops are nested deeper than the limit of {MAX_LOOP_DEPTH}"));
        }
        match fault {
            Some(message) => {
                problems.push(checked.at_node(Problem::error(message), node));
                checked.disable(node);
            }
            None => zones[node as usize] = open,
        }
    }
    checked.zones = zones;
}

/// Finds the wire by which a value of the loop at `start` gets to `sink` without passing the loop's end.
fn sideways(checked: &Checked, sink: u32, start: u32) -> Problem {
    let ends_it =
        |node: &u32| checked.primitive(*node) == Some(Primitive::RepeatEnd) && checked.zone_start(*node) == Some(start);
    let mut stack: Vec<u32> = (0..checked.nodes.len() as u32).filter(ends_it).chain([start]).collect();
    let mut inside = vec![false; checked.nodes.len()];
    while let Some(node) = stack.pop() {
        if !std::mem::replace(&mut inside[node as usize], true) {
            stack.extend(checked.sources(node));
        }
    }
    let mut node = sink;
    loop {
        let in_zone = |(_, source): &(usize, u32)| checked.zones[*source as usize].contains(&start);
        let (port, source) = checked.wires(node).find(in_zone).expect("a node is in a zone through an input");
        if inside[source as usize] {
            let source = checked.id(source);
            let start = checked.id(start);
            let problem = Problem::error(format!("the wire from `{source}` leaves the loop `{start}` sideways"))
                .with_help("a value changes with each iteration: carry it out through the loop's `repeat_end`");
            return checked.at_port(problem, node, port);
        }
        node = source;
    }
}
