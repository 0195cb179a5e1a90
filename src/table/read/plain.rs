//! Text with one entry a line.

use crate::diagnostic::Source;
use crate::table::{Cells, Layout, Table};

pub fn has_tabs_throughout(text: &str) -> bool {
    text.lines().filter(|line| !line.trim().is_empty()).all(|line| line.contains('\t'))
}

pub fn read(source: &Source, name: String) -> Vec<Table> {
    let mut cells = Cells::default();
    source.lines().for_each(|(offset, line)| cells.push_row([line], offset));
    vec![Table::new(name, Layout::List, cells)]
}
