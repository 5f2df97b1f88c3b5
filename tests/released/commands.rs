//! The released commands and flags. This is part of the command's unit tests, since hidden
//! aliases show only in its definitions.

#[path = "promises.rs"]
mod promises;

use clap::{Arg, Command, CommandFactory};

/// One line for each thing that a script could rely on, so that additions change no line.
fn facts(argument: &Arg) -> Vec<String> {
    let name = match (argument.get_long(), argument.get_index()) {
        (Some(long), _) => format!("--{long}"),
        (None, index) => format!("operand {}", index.unwrap()),
    };
    let counts = argument.get_num_args().unwrap();
    let mut facts = vec![format!("takes {} value", counts.min_values())];
    if matches!(argument.get_action(), clap::ArgAction::Append) {
        facts.push("may be repeated".to_owned());
    }
    if !argument.is_required_set() {
        facts.push("may be left out".to_owned());
    }
    let short_aliases = argument.get_all_short_aliases().unwrap_or_default();
    for short in argument.get_short().into_iter().chain(short_aliases) {
        facts.push(format!("is also -{short}"));
    }
    for alias in argument.get_all_aliases().unwrap_or_default() {
        facts.push(format!("is also --{alias}"));
    }
    if counts.takes_values() {
        for value in argument.get_possible_values() {
            facts.extend(value.get_name_and_aliases().map(|name| format!("accepts {name}")));
        }
        for default in argument.get_default_values() {
            facts.push(format!("defaults to {}", default.display()));
        }
    }
    facts.into_iter().map(|fact| format!("{name} {fact}")).collect()
}

#[test]
fn no_released_command_or_flag_goes_or_changes() {
    let mut main = super::Cli::command();
    main.build();
    let mut offered = vec![];
    for command in [&main].into_iter().chain(Command::get_subcommands(&main)) {
        let name = command.get_name();
        offered
            .extend(command.get_arguments().flat_map(facts).map(|fact| format!("{name}: {fact}")));
        // A new required argument would break every released command line.
        let required = command.get_arguments().filter(|argument| argument.is_required_set());
        offered.push(format!("{name}: requires {} arguments", required.count()));
    }
    promises::assert_kept("commands.txt", offered);
}
