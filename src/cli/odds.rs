//! `roll odds`

use std::io;

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use dicemaster::{Extent, OddsView};
use terminal_size::{Height, Width, terminal_size_of};

use super::flags::OddsFlags;
use super::rolls::with_conditions;

pub fn run(flags: &OddsFlags) -> Result<()> {
    let (script, settings) =
        (with_conditions(flags.script.read()?, &flags.conditions), flags.common.settings()?);
    let mut view = view_for_stdout();
    view.exact = flags.exact;
    view.extent = match flags {
        OddsFlags { all: true, .. } => Extent::All,
        OddsFlags { summary: true, .. } => Extent::Summary,
        _ => Extent::Screen,
    };
    flags.common.write(&settings, |stdout| script.write_odds(&settings, view, stdout))
}

pub fn view_for_stdout() -> OddsView {
    let mut view = OddsView::default();
    if let Some((Width(columns), Height(lines))) = terminal_size_of(io::stdout()) {
        view.screen = (columns.into(), lines.into());
    }
    view.colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    view
}
