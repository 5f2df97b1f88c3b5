use crate::World;

pub fn move_caravan(world: &mut World) {
    world.caravan.0 += 1;
    if world.turn % 5 == 0 {
        world.caravan.1 += 1;
    }
}

pub fn chase(world: &mut World) {
    for (id, raider) in world.raiders.iter_mut().enumerate() {
        *raider = world.navigator.next_step(&world.terrain, *raider, world.caravan);
        if *raider == world.caravan {
            world.chronicle.push(format!("Turn {}: band {id} raids the caravan", world.turn));
        }
    }
}

pub fn reveal(world: &mut World) {
    for &raider in &world.raiders {
        world.last_seen[raider] = world.turn;
    }
}
