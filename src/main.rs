//! The `roll` command.

mod cli;

use std::process::ExitCode;

use dicemaster::ErrorKind;

fn main() -> ExitCode {
    let Err(error) = cli::run() else { return ExitCode::SUCCESS };
    let code = match cli::kind_of(&error) {
        ErrorKind::Closed => return ExitCode::SUCCESS,
        ErrorKind::Failed => 1,
        ErrorKind::Refused => 2,
    };
    cli::notices::error(&error);
    ExitCode::from(code)
}
