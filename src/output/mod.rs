//! Rows of cells to bytes. Each format says what stands around and between cells; the writers
//! of grids and of records do the rest, the same way for all.

mod buffer;
mod digits;
mod format;
mod grid;
mod lines;
mod numbers;
pub mod odds;
mod page;
mod records;
pub mod shown;
mod slots;

pub use buffer::Buffer;
pub use format::Format;
use format::{Dialect, Frame};
pub use grid::{Grid, GridWriter, Label};
pub use lines::Lines;
pub use page::Page;
pub use records::{RecordWriter, Records};
