//! `roll fill`

use anyhow::Result;
use dicemaster::Note;

use super::flags::FillFlags;

pub fn run(flags: &FillFlags) -> Result<()> {
    let (note, mut settings) = (Note::open(&flags.note)?, flags.common.settings()?);
    flags.definitions.apply(&mut settings)?;
    flags.run.apply(&mut settings);
    flags.common.write(&settings, |stdout| note.write(&settings, stdout))
}
