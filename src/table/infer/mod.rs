//! From cells to rows and their chances. All guessing about a table is done here.

mod die;
mod header;
mod key_columns;
mod list;
mod picker;
mod row_keys;
mod shape;
mod view;

pub use picker::Picker;
pub use shape::Shape;
pub use view::{Request, View};
