//! `roll table`

use anyhow::Result;
use dicemaster::{Draw, Tables};

use super::flags::TableFlags;
use super::print;

pub fn run(flags: &TableFlags) -> Result<()> {
    let tables = Tables::open(&flags.file)?;
    let mut settings = flags.common.settings()?;
    flags.run.apply(&mut settings);
    if flags.list {
        return flags.common.write(&settings, |stdout| tables.list(&settings, stdout));
    }
    if flags.check {
        let sound = tables.check(&settings)?;
        return print(&format!("no mistakes in {sound} table{}\n", if sound == 1 { "" } else { "s" }));
    }
    let mut draw = Draw::default();
    draw.table = (!flags.name.is_empty()).then(|| flags.name.join(" "));
    draw.columns.clone_from(&flags.columns);
    draw.header = flags.header.as_deref().map(|answer| answer == "yes");
    draw.dice.clone_from(&flags.dice);
    draw.weight.clone_from(&flags.weight);
    (draw.each, draw.unique, draw.raw) = (flags.each, flags.unique, flags.raw);
    flags.common.write(&settings, |stdout| tables.write(&draw, &settings, stdout))
}
