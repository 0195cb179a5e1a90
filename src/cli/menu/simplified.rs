//! Simplified Rolling: builds the notation from plain questions.

use anyhow::Result;

use super::Visit;
use crate::cli::notices::{self, say};

impl Visit<'_> {
    pub(super) fn simplified_rolling(&mut self) -> Result<()> {
        let mut roll = String::new();
        loop {
            let longer = format!("{roll}{}", self.dice()?);
            match self.explain(&longer) {
                Ok(meaning) => say(format_args!("{longer}: {}", meaning.trim_end())),
                Err(error) => {
                    notices::error(&error);
                    continue;
                }
            }
            roll = longer;
            if self.choose("Add more dice? Y or N: ", "yn ")? != 'y' {
                break;
            }
            roll.push('+');
        }
        let line = roll + &self.layout()?;
        let command = if line.contains(';') { format!("roll '{line}'") } else { format!("roll {line}") };
        self.deliver(&line, Some(&command))
    }

    fn dice(&mut self) -> Result<String> {
        let sides = self.number("How many sides has each die", Some(6), 1..=i64::MAX)?;
        let count = self.number("How many dice", Some(1), 1..=i64::MAX)?;
        let kept = self.number("How many of the highest to keep", Some(count), 1..=count)?;
        let constant = self.number("A constant to add", Some(0), -i64::MAX..=i64::MAX)?;
        let keep = if kept < count { format!("t{kept}") } else { String::new() };
        let constant = if constant == 0 { String::new() } else { format!("{constant:+}") };
        Ok(format!("{count}d{sides}{keep}{constant}"))
    }
}
