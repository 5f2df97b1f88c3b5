//! Random trees, printed as Massif and ms_print print them, with the stacks that they hold.

use std::collections::BTreeMap;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::support::ROOT;

const NAMES: [&str; 10] = [
    "load",
    "parse",
    "app::größe",
    "std::vector<int, std::allocator<int> >::push_back(int const&)",
    "Ptr<A>::operator->() const",
    "A::operator=(A&&)",
    "<[u8; 32] as app::Fill>::fill",
    "(anonymous namespace)::run(int)",
    "std::rt::lang_start::{{closure}}",
    "app::a_name_long_enough_that_mail_will_break_it<app::Key, app::Value, app::Hasher<app::Seed>>",
];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[derive(Clone, Debug)]
pub struct Node {
    /// `None` is a threshold node.
    name: Option<usize>,
    own: u64,
    children: Vec<Node>,
}

/// With `short`, some nodes keep bytes that no child claims.
pub fn trees(short: bool) -> impl Strategy<Value = Vec<Node>> {
    // Few sizes, so that equal ones, which make shapes ambiguous, are common.
    let size = || prop_oneof![1..4u64, 1..5_000_000_000u64];
    let leaf = (proptest::option::weighted(0.8, 0..NAMES.len()), size())
        .prop_map(|(name, own)| Node { name, own, children: vec![] });
    let node = leaf.prop_recursive(6, 24, 3, move |child| {
        (
            0..NAMES.len(),
            proptest::option::weighted(0.3, size()),
            prop::collection::vec(child, 1..4),
        )
            .prop_map(move |(name, own, children)| Node {
                name: Some(name),
                own: own.filter(|_| short).unwrap_or(0),
                children,
            })
    });
    prop::collection::vec(
        prop::collection::vec(node, 1..4).prop_map(|children| Node {
            name: None,
            own: 0,
            children,
        }),
        1..3,
    )
}

impl Node {
    pub fn bytes(&self) -> u64 {
        self.own + self.children.iter().map(Node::bytes).sum::<u64>()
    }

    fn sorted(&self) -> Vec<&Node> {
        let mut children: Vec<&Node> = self.children.iter().collect();
        children.sort_by_key(|child| std::cmp::Reverse(child.bytes()));
        children
    }

    fn label(&self, depth: usize) -> String {
        match self.name {
            _ if depth == 0 => ROOT.to_owned(),
            Some(name) => {
                format!("0x{:X}: {} (app.cc:{depth})", 0x10_9000 + depth * 16 + name, NAMES[name])
            }
            None => "in 2 places, all below massif's threshold (1.00%)".to_owned(),
        }
    }

    fn raw(&self, depth: usize, text: &mut String) {
        *text += &format!(
            "{}n{}: {} {}\n",
            " ".repeat(depth),
            self.children.len(),
            self.bytes(),
            self.label(depth)
        );
        self.sorted().iter().for_each(|child| child.raw(depth + 1, text));
    }

    fn report(
        &self,
        depth: usize,
        prefix: &str,
        child_prefix: &str,
        total: u64,
        text: &mut String,
    ) {
        let (arrow, share) =
            (if depth == 0 { "" } else { "->" }, 100.0 * self.bytes() as f64 / total as f64);
        *text += &format!(
            "{prefix}{arrow}{share:05.2}% ({}B) {}\n",
            commas(self.bytes()),
            self.label(depth)
        );
        for (index, child) in self.sorted().iter().enumerate() {
            let more = if index + 1 < self.children.len() { "| " } else { "  " };
            child.report(depth + 1, child_prefix, &format!("{child_prefix}{more}"), total, text);
        }
        if self.children.is_empty() {
            *text += &format!("{child_prefix}\n");
        }
    }

    fn fold(&self, inner: &str, stacks: &mut BTreeMap<String, u64>) {
        for child in &self.children {
            let name = child.name.map_or("[below threshold]", |name| NAMES[name]).replace(';', ":");
            let stack = if inner.is_empty() { name } else { format!("{name};{inner}") };
            child.fold(&stack, stacks);
            if child.own > 0 {
                *stacks.entry(stack).or_default() += child.own;
            }
        }
    }

    /// What `grep '^->'` leaves: each allocation site alone.
    pub fn sites(&self) -> Self {
        let site = |child: &Node| Node { name: child.name, own: child.bytes(), children: vec![] };
        Self { children: self.children.iter().map(site).collect(), ..self.clone() }
    }

    pub fn folded(&self) -> String {
        let mut stacks = BTreeMap::new();
        self.fold("", &mut stacks);
        stacks.iter().map(|(stack, bytes)| format!("{stack} {bytes}\n")).collect()
    }
}

fn commas(value: u64) -> String {
    if value < 1000 {
        value.to_string()
    } else {
        format!("{},{:03}", commas(value / 1000), value % 1000)
    }
}

pub fn raw(trees: &[Node]) -> String {
    let mut text = "desc: (none)\ncmd: ./app\ntime_unit: i\n".to_owned();
    for (number, tree) in trees.iter().enumerate() {
        let (time, heap) = (1000 + number * 234, tree.bytes());
        text += &format!(
            "#-----------\nsnapshot={number}\n#-----------\ntime={time}\nmem_heap_B={heap}\nmem_heap_extra_B=16\nmem_stacks_B=0\nheap_tree=detailed\n"
        );
        tree.raw(0, &mut text);
    }
    text
}

pub fn report(trees: &[Node]) -> String {
    let rule = "-".repeat(80);
    let heading = format!(
        "{rule}\n  n        time(i)         total(B)   useful-heap(B) extra-heap(B)    stacks(B)\n{rule}\n"
    );
    let detailed: Vec<String> = (0..trees.len()).map(|number| number.to_string()).collect();
    let mut text = format!(
        "{rule}\nCommand:            ./app\nMassif arguments:   (none)\nms_print arguments: massif.out.1\n{rule}\n\n\n    KB\n19.71^   #\n     |  :#\n   0 +---->ki\n     0   1.2\n\n\
         Number of snapshots: {}\n Detailed snapshots: [{}]\n\n",
        trees.len() + 1,
        detailed.join(", ")
    );
    let row = |number: usize, heap: u64| {
        format!(
            "{number:3} {:>14} {:>16} {:>16} {:>13} {:>12}\n",
            commas(1000 + number as u64),
            commas(heap + 16),
            commas(heap),
            16,
            0
        )
    };
    for (number, tree) in trees.iter().enumerate() {
        text += &format!("{heading}{}", row(number, tree.bytes()));
        tree.report(0, "", "", tree.bytes() + 16, &mut text);
    }
    text + &heading + &row(trees.len(), 0)
}
