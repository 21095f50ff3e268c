//! A Markdown table, and the figures in it.

pub struct Table {
    pub title: &'static str,
    pub heads: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

impl std::fmt::Display for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(
            f,
            "### {}\n\n| {} |\n|{}",
            self.title,
            self.heads.join(" | "),
            "---|".repeat(self.heads.len())
        )?;
        self.rows.iter().try_for_each(|row| writeln!(f, "| {} |", row.join(" | ")))
    }
}

/// A number to about three figures.
pub fn figure(number: f64) -> String {
    format!("{number:.*}", if number < 10.0 { 1 } else { 0 })
}

pub fn geometric_mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = numbers.len() as f64;
    (numbers.map(f64::ln).sum::<f64>() / count).exp()
}
