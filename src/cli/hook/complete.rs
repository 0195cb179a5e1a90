//! Answers a shell that asks what a word could become. Given nothing, the shell offers files.

use clap::builder::StyledStr;
use clap::{Arg, Command};

use crate::cli::arguments::{Role, roles};

struct Candidate {
    word: String,
    help: String,
}

impl Candidate {
    fn new(word: String, help: Option<&StyledStr>) -> Self {
        Self { word, help: help.map(StyledStr::to_string).unwrap_or_default() }
    }
}

/// A line for each way to finish the last of the words after `roll`: the word, a tab and its help.
pub fn listing(grammar: &Command, words: &[String]) -> String {
    let Some(typed) = words.last() else { return String::new() };
    let fitting = candidates(grammar, words, typed).into_iter().filter(|it| it.word.starts_with(typed));
    fitting.map(|Candidate { word, help }| format!("{word}\t{help}\n")).collect()
}

fn candidates(grammar: &Command, words: &[String], typed: &str) -> Vec<Candidate> {
    let mut roles = roles(grammar, words);
    let role = roles.pop();
    let subcommand = roles.iter().position(|&role| role == Role::Subcommand);
    let command = subcommand.and_then(|at| grammar.find_subcommand(&words[at])).unwrap_or(grammar);
    let shown = || command.get_arguments().filter(|argument| !argument.is_hide_set());
    let option = |long| shown().find(|option| option.get_long() == Some(long));
    match role {
        Some(Role::Value(long)) => values(option(long), ""),
        Some(Role::Option(Some(long))) => values(option(long), &format!("--{long}=")),
        _ if typed.starts_with('-') => shown()
            .filter_map(|option| Some(Candidate::new(format!("--{}", option.get_long()?), option.get_help())))
            .collect(),
        _ if roles.contains(&Role::Positional) => Vec::new(),
        _ if subcommand.is_some() => values(command.get_positionals().next(), ""),
        _ => {
            grammar.get_subcommands().map(|it| Candidate::new(it.get_name().into(), it.get_about())).collect()
        }
    }
}

fn values(argument: Option<&Arg>, prefix: &str) -> Vec<Candidate> {
    let values = argument.into_iter().flat_map(Arg::get_possible_values);
    values.map(|value| Candidate::new(format!("{prefix}{}", value.get_name()), value.get_help())).collect()
}
