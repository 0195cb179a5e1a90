//! Tells options from rolls. Both can start with a dash: `-n`, `-d4+10`.

use std::ffi::OsString;

use clap::{Arg, Command};

pub const HELP: &str = "/?";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role<'a> {
    Subcommand,
    /// With the long name of the option, if its value is attached: `--seed=1`.
    Option(Option<&'a str>),
    /// An option whose value is the next argument.
    Asking,
    /// The value of the option of this long name.
    Value(&'a str),
    Positional,
}

/// The role of each argument after the program's name. The grammar must be built.
pub fn roles<'a>(grammar: &'a Command, arguments: &[impl AsRef<str>]) -> Vec<Role<'a>> {
    let named = arguments.iter().find_map(|argument| grammar.find_subcommand(argument.as_ref()));
    // An option may take a value in one command and none in another, as `--unique` does.
    let options = |current: Option<&'a Command>| {
        let likeliest = current.into_iter().chain([grammar]).chain(named);
        likeliest.chain(grammar.get_subcommands()).flat_map(Command::get_arguments)
    };
    let long_if_valued = |option: &'a Arg| option.get_long().filter(|_| option.get_action().takes_values());
    let (mut awaited, mut options_ended, mut has_roll) = (None, false, false);
    let mut subcommand = None;
    let role = |argument: &str| {
        let short = move |letter| options(subcommand).find(|option| option.get_short() == Some(letter));
        if let Some(option) = awaited.take() {
            return Role::Value(option);
        }
        let name = argument.trim_start_matches('-');
        let dashes = argument.len() - name.len();
        let (valued, is_attached) = match (dashes, name.chars().next()) {
            _ if options_ended => return Role::Positional,
            // After a roll, it subtracts from each die.
            (2, None) if has_roll => return Role::Positional,
            (2, None) => {
                options_ended = true;
                (None, false)
            }
            (2, Some(letter)) if letter.is_alphabetic() => {
                let long = name.split('=').next();
                (
                    options(subcommand).find(|option| option.get_long() == long).and_then(long_if_valued),
                    name.contains('='),
                )
            }
            // `-d4` and `-floor(d6/2)` are rolls.
            (1, Some(letter))
                if letter.is_alphabetic() && !"dDeEF".contains(letter) && !name.contains(['(', '*']) =>
            {
                let valued =
                    name.char_indices().find_map(|(at, letter)| Some((at, long_if_valued(short(letter)?)?)));
                (valued.map(|(_, long)| long), valued.is_some_and(|(at, _)| at + 1 < name.len()))
            }
            _ if subcommand.is_none() && !has_roll && grammar.find_subcommand(argument).is_some() => {
                subcommand = grammar.find_subcommand(argument);
                return Role::Subcommand;
            }
            _ => {
                has_roll = subcommand.is_none_or(|command| command.get_name() == "odds");
                return Role::Positional;
            }
        };
        awaited = valued.filter(|_| !is_attached);
        if awaited.is_some() { Role::Asking } else { Role::Option(valued) }
    };
    arguments.iter().map(AsRef::as_ref).map(role).collect()
}

/// Puts the subcommand first, and whatever is not an option after a `--`.
pub fn for_clap(grammar: &mut Command, arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let arguments: Vec<OsString> = arguments.into_iter().skip(1).collect();
    // To start quickly, the options of subcommands are not defined until they are needed.
    if arguments.iter().any(|argument| grammar.find_subcommand(argument).is_some()) {
        grammar.build();
    }
    let roles =
        roles(grammar, &arguments.iter().map(|argument| argument.to_string_lossy()).collect::<Vec<_>>());
    let (mut arranged, mut positionals) = (vec![OsString::from("roll")], Vec::new());
    // A last option that lacks its value must not take the `--` for it.
    let (lacks_value, is_alone) = (roles.last() == Some(&Role::Asking), arguments.len() == 1);
    for (argument, role) in arguments.into_iter().zip(roles) {
        match role {
            Role::Subcommand => arranged.insert(1, argument),
            Role::Option(_) if argument == "--" => {}
            Role::Positional if argument == HELP || (argument == "help" && is_alone) => {
                arranged.push("--help".into())
            }
            Role::Positional => positionals.push(argument),
            Role::Option(_) | Role::Asking | Role::Value(_) => arranged.push(argument),
        }
    }
    if !lacks_value {
        arranged.extend(["--".into()].into_iter().chain(positionals));
    }
    arranged
}
