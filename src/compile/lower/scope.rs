//! Where a node is being evaluated: in which use of a subgraph, in which loops, and at which position.

use crate::compile::instruction::Id;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// An index into the interned contexts.
pub type ContextId = u32;
pub type ScopeId = u32;

/// The graph being compiled, outside all loops, at the surface's own position.
pub const ROOT: u32 = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    Root,
    /// The inside of the subgraph that this node of the parent scope uses.
    Call {
        node: u32,
    },
    /// The body of the loop that this `repeat` node starts.
    Loop {
        start: u32,
        number: u32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: ScopeId,
    /// The index of the checked graph whose nodes are evaluated here.
    pub graph: u32,
    /// Inside a subgraph, the node of the graph being compiled that leads there.
    pub origin: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Context {
    pub scope: ScopeId,
    /// What `position` nodes give, if an `at` has said.
    pub position: Option<Id>,
    /// What `stretch_extent` nodes give, if an `at_stretch` has said.
    extent: Option<Id>,
}

impl Context {
    /// What the library's nodes with this op have been told to give.
    pub fn value_of(self, op: &str) -> Option<Id> {
        match op {
            "position" => self.position,
            "stretch_extent" => self.extent,
            _ => None,
        }
    }
}

pub struct Scopes {
    scopes: IndexSet<Scope, FxBuildHasher>,
    contexts: IndexSet<Context, FxBuildHasher>,
}

impl Scopes {
    pub fn new(root_graph: u32) -> Scopes {
        let scope = Scope { kind: ScopeKind::Root, parent: ROOT, graph: root_graph, origin: None };
        let context = Context { scope: ROOT, position: None, extent: None };
        Scopes { scopes: [scope].into_iter().collect(), contexts: [context].into_iter().collect() }
    }

    pub fn context(&self, context: ContextId) -> Context {
        self.contexts[context as usize]
    }

    pub fn scope(&self, context: ContextId) -> Scope {
        self.scopes[self.context(context).scope as usize]
    }

    fn intern(&mut self, context: Context) -> ContextId {
        self.contexts.insert_full(context).0 as u32
    }

    pub fn at(&mut self, context: ContextId, position: Id) -> ContextId {
        self.intern(Context { position: Some(position), ..self.context(context) })
    }

    pub fn at_stretch(&mut self, context: ContextId, position: Id, extent: Id) -> ContextId {
        self.intern(Context { position: Some(position), extent: Some(extent), ..self.context(context) })
    }

    pub fn has_at(&self) -> bool {
        self.positions().next().is_some()
    }

    /// Every position that an `at` has set.
    pub fn positions(&self) -> impl Iterator<Item = Id> {
        self.contexts.iter().filter_map(|context| context.position)
    }

    pub fn context_count(&self) -> ContextId {
        self.contexts.len() as ContextId
    }

    /// A context's scope and those around it, ending with the root.
    pub fn outward(&self, context: ContextId) -> impl Iterator<Item = Scope> {
        let parent = |scope: &Scope| (scope.kind != ScopeKind::Root).then(|| self.scopes[scope.parent as usize]);
        std::iter::successors(Some(self.scope(context)), parent)
    }

    /// Goes into a loop of the same graph, or into the subgraph with the index `graph`.
    pub fn enter(&mut self, context: ContextId, kind: ScopeKind, graph: u32) -> ContextId {
        let outer = self.scope(context);
        let from = self.context(context);
        let origin = outer.origin.or(if let ScopeKind::Call { node } = kind { Some(node) } else { None });
        let scope = self.scopes.insert_full(Scope { kind, parent: from.scope, graph, origin }).0 as u32;
        self.intern(Context { scope, ..from })
    }

    /// Goes out one scope, and keeps the position.
    pub fn leave(&mut self, context: ContextId) -> ContextId {
        self.intern(Context { scope: self.scope(context).parent, ..self.context(context) })
    }

    /// The context and node that use the subgraph being evaluated; `None` in the graph being compiled.
    pub fn caller(&mut self, mut context: ContextId) -> Option<(ContextId, u32)> {
        loop {
            match self.scope(context).kind {
                ScopeKind::Root => return None,
                ScopeKind::Call { node } => return Some((self.leave(context), node)),
                ScopeKind::Loop { .. } => context = self.leave(context),
            }
        }
    }

    /// The uses of subgraphs that lead here, from the innermost: the index of a graph, and of a node in it.
    pub fn calls(&self, context: ContextId) -> impl Iterator<Item = (u32, u32)> {
        self.outward(context).filter_map(|scope| match scope.kind {
            ScopeKind::Call { node } => Some((self.scopes[scope.parent as usize].graph, node)),
            _ => None,
        })
    }

    /// The number of the loop that `start` begins, if this context is inside it.
    pub fn enclosing_loop(&self, context: ContextId, start: u32) -> Option<u32> {
        let mut scope = self.scope(context);
        while let ScopeKind::Loop { start: own, number } = scope.kind {
            if own == start {
                return Some(number);
            }
            scope = self.scopes[scope.parent as usize];
        }
        None
    }
}
