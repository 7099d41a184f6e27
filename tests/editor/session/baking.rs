//! Baking a node or a volume in the background.

use super::Desk;
use fogwire::bake::{FlipbookRecipe, Format, Recipe, Shape, TextureRecipe};
use fogwire::editor::session::graph_baker::{BakeOffer, BakePlan};
use fogwire::editor::session::scene_document::Direction;
use fogwire::editor::session::state::Event;
use fogwire::editor::session::{Prompt, Session};

const GRAPH: &str = r#"(version: 1, material: (blend: Alpha), nodes: {
    "uv": (op: "uv"), "half": (op: "multiply", inputs: {"a": Wire("uv"), "b": Float(0.5)}),
    "march": (op: "raymarch", inputs: {"steps": Int(4)}),
    "out": (op: "output", inputs: {"color": Wire("half"), "alpha": Wire("march.alpha")})})"#;

impl Desk {
    /// Answers the dialog and the chooser, and then runs frames only until the bake has started or a question is asked.
    fn start_bake(&mut self, offer: impl FnOnce(&mut Session), name: &str) {
        self.run(offer);
        let Some(Event::OfferBake(offered)) = self.session.events.pop() else { panic!("{}", self.question()) };
        let recipe = match offered.1 {
            BakeOffer::Texture { mut parts, .. } => Recipe::Texture(TextureRecipe {
                part: parts.remove(0),
                shape: Shape::Flat { size: [4; 2] },
                format: Format::Automatic,
                is_color: false,
                time: 0.0,
            }),
            BakeOffer::Flipbook(usual) => Recipe::Flipbook(FlipbookRecipe { side: 4, ..usual }),
        };
        self.session.bake_graph(BakePlan { source: offered.0, recipe, replaces: true });
        // A bake that has ended waits for a gesture, so that nothing here depends on how long it takes.
        self.session.activity.is_mid_gesture = true;
        assert!(matches!(self.session.prompts.last(), Some(Prompt::File(_))));
        self.choose(name);
    }

    fn finish_bake(&mut self) {
        self.session.activity.is_mid_gesture = false;
        self.wait_until("the bake has ended", |desk| desk.session.graph_baker.progress().is_none());
    }
}

#[test]
fn a_sample_takes_a_baked_nodes_place_in_one_undo_step() {
    let mut desk = Desk::new(&[("graph.ron", GRAPH)]);
    let id = desk.open("graph.ron");
    let before = desk.graph(id).clone();
    desk.start_bake(|session| session.offer_texture_bake(id, "half".into()), "half.png");
    desk.finish_bake();
    let mut ops: Vec<_> = desk.graph(id).nodes.values().map(|node| node.op.as_str()).collect();
    ops.sort_unstable();
    assert_eq!(ops, ["output", "raymarch", "texture_sample", "vec2"]);
    assert!(desk.path("half.png").is_file() && !desk.tab(id).is_saved());
    desk.run(|session| session.step(Direction::Undo));
    assert_eq!(desk.graph(id).nodes, before.nodes);
    assert!(desk.tab(id).is_saved());
}

#[test]
fn nodes_that_were_edited_during_their_bake_stay() {
    let mut desk = Desk::new(&[("graph.ron", GRAPH)]);
    let id = desk.open("graph.ron");
    desk.start_bake(|session| session.offer_texture_bake(id, "half".into()), "half.png");
    desk.set(id, "half", "b", 0.25);
    desk.finish_bake();
    assert!(desk.graph(id).nodes.contains_key("half") && desk.path("half.png").is_file());
}

#[test]
fn a_flipbook_asks_before_it_replaces_a_sheet_and_then_offers_its_graph() {
    let mut desk = Desk::new(&[("graph.ron", GRAPH), ("puff_positive.png", "mine")]);
    let id = desk.open("graph.ron");
    desk.start_bake(|session| session.offer_flipbook_bake(id, Some("uv".into())), "puff.ron");
    assert!(desk.question().contains("puff_positive.png"), "{}", desk.question());
    assert_eq!((desk.session.graph_baker.progress(), desk.read("puff_positive.png")), (None, "mine".into()));
    desk.answer("Replace");
    desk.finish_bake();
    desk.answer("Open");
    assert_eq!(desk.tab(desk.active()).file, desk.file("puff.ron"));
}
