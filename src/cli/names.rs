//! `roll names`

use anyhow::Result;
use dicemaster::Name;

use super::flags::{CommonFlags, NamesFlags};

pub fn run(flags: &NamesFlags) -> Result<()> {
    let common = CommonFlags { format: flags.format, ..CommonFlags::default() };
    let mut settings = common.settings()?;
    flags.definitions.apply(&mut settings)?;
    let names = settings.context.names()?;
    common.write(&settings, |stdout| Name::write_all(&names, &settings, stdout))
}
