//! Makes a profile from stacks and prints its call tree: `cargo run --example build_and_walk`

use std::time::Duration;

use heapflame::{Call, Explanation, ProfileBuilder, Selection, Transform, Unit};

fn main() -> heapflame::Result<()> {
    let main = |line| Call::new("main").at("shop.c", line);
    let add_to_cart = [main(41), Call::new("add_to_cart").at("cart.c", 12), Call::new("xmalloc")];
    let load_prices = [main(38), Call::new("load_prices").at("prices.c", 7)];

    let mut builder = ProfileBuilder::new("shop", Unit::Bytes);
    for second in 1..=5 {
        builder.add(add_to_cart, second * 30_000)?;
        builder.add(load_prices, 64_000)?;
        builder.end_snapshot(Duration::from_secs(second))?;
    }

    let why = Explanation::new(&mut builder.finish()?, &Selection::last(), &Transform::default())?;
    for node in why.stacks().walk()? {
        println!(
            "{:>10}  {}{}",
            Unit::Bytes.format(node.total),
            "  ".repeat(node.depth),
            node.name
        );
    }
    let largest = &why.stacks().holders()[0];
    println!("\n{} is the largest holder: {:?}", largest.name, why.trend(largest));
    Ok(())
}
