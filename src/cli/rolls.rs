//! `roll ROLL...`

use std::io::{self, IsTerminal};

use anyhow::Result;
use dicemaster::{Script, Settings};

use super::flags::{RollFlags, ScriptFlags};
use super::{menu, print, prompt};

pub fn run(flags: &RollFlags) -> Result<()> {
    if flags.interactive {
        return prompt::run(flags);
    }
    if flags.script.is_empty() && !flags.explain && io::stdin().is_terminal() {
        return menu::run(flags.settings()?, &flags.rows.conditions);
    }
    let (script, settings) =
        (with_conditions(flags.script.read()?, &flags.rows.conditions), flags.settings()?);
    if flags.explain {
        return print(&script.explain(&settings)?);
    }
    flags.common.write(&settings, |stdout| script.write(&settings, stdout))
}

pub fn with_conditions(mut script: Script, conditions: &[String]) -> Script {
    conditions.iter().for_each(|condition| script.add_condition(condition));
    script
}

impl RollFlags {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = self.common.settings()?;
        self.run.apply(&mut settings);
        self.rows.apply(&mut settings);
        settings.sort = self.sort;
        Ok(settings)
    }
}

impl ScriptFlags {
    pub fn is_empty(&self) -> bool {
        self.rolls.is_empty() && self.files.is_empty()
    }

    pub fn read(&self) -> Result<Script> {
        let mut script = Script::default();
        self.files.iter().try_for_each(|path| script.add_file(path))?;
        match &self.rolls[..] {
            [] if !self.files.is_empty() => {}
            [] if !io::stdin().is_terminal() => script.add_file("-".as_ref())?,
            rolls => script.add_arguments(rolls),
        }
        Ok(script)
    }
}
