//! What is done to Markdown line by line, before it is parsed.

/// Whether a line is the dashes that stand under the header of a pipe table.
pub fn is_rule(line: &str) -> bool {
    line.bytes().all(|byte| b"|-:> \t".contains(&byte)) && line.contains('|') && line.contains('-')
}

/// The parser holds a tree of the whole file, which this many nodes would be enough for.
pub fn most_pieces(text: &str) -> usize {
    let mut columns = 0;
    let pieces = |line: &str| {
        columns = match line {
            "" => return std::mem::take(&mut columns).min(1),
            _ if is_rule(line) => line.trim_matches(['|', ' ']).split('|').count(),
            _ => columns,
        };
        1 + 2 * columns.max(1)
            + 2 * line.bytes().filter(|&byte| byte.is_ascii_punctuation() && byte != b'|').count()
    };
    text.lines().map(pieces).sum()
}

/// The parser's own option would also swallow tables that stand between two rules.
pub fn front_matter_end(text: &str) -> Option<usize> {
    let (matter, _) = text.strip_prefix("---\n")?.split_once("\n---")?;
    let first_line = matter.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))?;
    let is_key =
        !first_line.starts_with(['-', '*', '|']) && (first_line.ends_with(':') || first_line.contains(": "));
    (is_key && !matter.lines().any(is_rule)).then_some(matter.len() + "---\n\n---".len())
}

/// Takes out Obsidian's `%% comments %%`, which may span lines. Every line keeps its number.
pub fn remove_comments(text: &mut String) {
    if !text.contains("%%") {
        return;
    }
    let (mut kept, mut copied, mut is_in_code) = (String::new(), 0, false);
    let mut at = 0;
    while let Some(found) = text[at..].find(['%', '`']) {
        at += found;
        let rest = &text[at..];
        let ticks = rest.len() - rest.trim_start_matches('`').len();
        at += match ticks {
            3.. => {
                is_in_code = !is_in_code;
                ticks
            }
            1.. => {
                let end = rest[ticks..].find(['`', '\n']).filter(|&end| rest[ticks + end..].starts_with('`'));
                ticks + end.map_or(0, |end| end + 1)
            }
            0 => {
                let is_die = text[..at]
                    .strip_suffix(['d', 'D'])
                    .is_some_and(|before| !before.ends_with(char::is_alphabetic));
                let opened = rest.strip_prefix("%%").filter(|_| !is_in_code && !is_die);
                opened.and_then(|rest| rest.split_once("%%")).map_or(1, |(comment, after)| {
                    kept.push_str(&text[copied..at]);
                    kept.truncate(kept.trim_end_matches(' ').len());
                    kept.extend(comment.matches('\n'));
                    kept.push_str(if after.starts_with([' ', '\n', '.', ',']) { "" } else { " " });
                    copied = text.len() - after.len();
                    copied - at
                })
            }
        };
    }
    text.replace_range(..copied, &kept);
}

/// To Markdown an empty line ends a table, and the rows after it would be lost as prose.
pub fn bridge_empty_lines(text: &mut String) {
    let is_row = |line: Option<&str>| line.is_some_and(|line| line.trim_start().starts_with('|'));
    let (mut bridged, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices("\n\n").filter(|&(at, _)| !text[..at].ends_with('\n')) {
        let rest = text[at..].trim_start_matches('\n');
        let (next, mut lines) = (text.len() - rest.len(), rest.lines());
        if is_row(text[..at].rsplit('\n').next())
            && is_row(lines.next())
            && !lines.next().is_some_and(is_rule)
        {
            bridged.extend([&text[copied..=at], &"| |\n".repeat(next - at - 1)]);
            copied = next;
        }
    }
    text.replace_range(..copied, &bridged);
}
