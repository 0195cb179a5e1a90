//! `roll init`: completions, and a hook that quotes notation when Enter is pressed.

mod quote;
mod slips;
mod words;

use clap::CommandFactory;

use super::flags::{Cli, InitFlags, Shell};

pub fn run(flags: &InitFlags) -> String {
    let mut grammar = Cli::command();
    if let Some(line) = &flags.quote {
        grammar.build();
        return quote::quoted(&grammar, line);
    }
    let (shell, before, hook) = match flags.shell {
        Shell::Bash => (clap_complete::Shell::Bash, "", include_str!("hook.bash")),
        // The completions end by calling `compdef`, which is there only after `compinit`.
        Shell::Zsh => {
            (clap_complete::Shell::Zsh, "if (( $+functions[compdef] )); then\n", include_str!("hook.zsh"))
        }
        Shell::Fish => (clap_complete::Shell::Fish, "", include_str!("hook.fish")),
    };
    let mut completions = Vec::new();
    clap_complete::generate(shell, &mut grammar, "roll", &mut completions);
    let after = if before.is_empty() { "" } else { "fi\n" };
    format!("{before}{}{after}\n{hook}", String::from_utf8_lossy(&completions))
}
