//! A first row in bold is a header, unless the next is bold too.

#[derive(Default)]
pub struct BoldRows {
    has_ordinary_words: [bool; 2],
}

impl BoldRows {
    pub fn note_cell(&mut self, row: usize, has_ordinary_words: bool) {
        if let Some(so_far) = self.has_ordinary_words.get_mut(row) {
            *so_far |= has_ordinary_words;
        }
    }

    pub fn first_stands_out(&self) -> bool {
        self.has_ordinary_words == [false, true]
    }
}
