//! `roll sheet`

use anyhow::Result;
use dicemaster::Sheet;

use super::flags::SheetFlags;

pub fn run(flags: &SheetFlags) -> Result<()> {
    let mut sheet = Sheet::default();
    (sheet.header, sheet.sort, sheet.unique) = (!flags.no_header, flags.sort.clone(), flags.unique.clone());
    for part in &flags.parts {
        match part.to_str().filter(|text| text.contains('=') && !part.exists()) {
            Some(pair) => sheet.add_column(pair)?,
            None => sheet.add_file(part)?,
        }
    }
    flags.rows.conditions.iter().for_each(|condition| sheet.add_condition(condition));
    let mut settings = flags.common.settings()?;
    flags.definitions.apply(&mut settings)?;
    flags.run.apply(&mut settings);
    flags.rows.apply(&mut settings);
    flags.common.write(&settings, |stdout| match &flags.odds {
        Some(roll) => sheet.write_odds(roll, &settings, flags.view.for_stdout(), stdout),
        None => sheet.write(&settings, stdout),
    })
}
