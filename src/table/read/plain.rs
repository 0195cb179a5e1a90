//! Text with one entry a line.

use crate::diagnostic::Source;
use crate::table::{Cells, Flaw, Layout, Table};

pub fn has_tabs_throughout(text: &str) -> bool {
    text.lines().filter(|line| !line.trim().is_empty()).all(|line| line.contains('\t'))
}

pub fn read(source: &Source, name: String) -> Vec<Table> {
    let mut cells = Cells::default();
    source.lines().for_each(|(offset, line)| cells.push_row([line], offset));
    let is_html =
        cells.column(0).next().is_some_and(|first| first.starts_with('<')) && source.text.contains("</t");
    vec![Table::new(name, if is_html { Layout::Flawed(Flaw::Html) } else { Layout::List }, cells)]
}
