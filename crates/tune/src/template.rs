//! An algorithm's text, with a slot wherever a parameter has a range or a list in place of a value.

use std::ops::Range;

use gridsweep_core::{Error, Result, require};

/// The text and its slots, in order.
pub(crate) struct Template {
    text: String,
    slots: Vec<Slot>,
}

/// Where one parameter is to be given a value.
pub(crate) struct Slot {
    /// The name of the algorithm or the formula that it is a parameter of, which may be nested.
    pub owner: String,
    pub key: String,
    /// The range or the list, as it was written.
    pub written: String,
    /// The byte range of `key=written` in the template's text.
    span: Range<usize>,
}

/// A word, a quoted text or a symbol, with the byte offset at which it starts.
#[derive(Clone, Copy)]
struct Token<'a> {
    start: usize,
    text: &'a str,
}

impl Template {
    /// Finds the slots. Whatever else is wrong with the text shows once they are filled.
    pub fn parse(text: &str) -> Result<Self> {
        let tokens = tokens(text);
        let mut slots = Vec::new();
        let mut owners = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            match tokens[at..] {
                // Formulas all have one name, so each goes by the parameter that it is given to.
                [Token { text: "formula", .. }, Token { text: "(", .. }, ..] => {
                    owners.push(tokens[at.saturating_sub(2)].text);
                }
                [name, Token { text: "(", .. }, ..] => owners.push(name.text),
                [Token { text: ")", .. }, ..] => drop(owners.pop()),
                [key, Token { text: "=", .. }, ref rest @ ..] => {
                    let value = &rest[..length_of_value(rest)?];
                    if let Some(owner) = owners.last()
                        && is_to_be_tuned(value)
                    {
                        let end = value[value.len() - 1].end();
                        slots.push(Slot {
                            owner: (*owner).to_owned(),
                            key: key.text.to_owned(),
                            written: text[value[0].start..end].to_owned(),
                            span: key.start..end,
                        });
                        at += 1 + value.len();
                    }
                }
                _ => {}
            }
            at += 1;
        }
        require!(
            !slots.is_empty(),
            "there is nothing to tune; give a parameter a range or a list, as in \
             `kpb(percent=5..100)`"
        );
        Ok(Self { text: text.to_owned(), slots })
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The text with these values, one for each slot.
    pub fn fill(&self, values: impl IntoIterator<Item = String>) -> String {
        let mut filled = String::new();
        let mut copied = 0;
        for (slot, value) in self.slots.iter().zip(values) {
            filled += &self.text[copied..slot.span.start];
            filled += &format!("{}={value}", slot.key);
            copied = slot.span.end;
        }
        filled + &self.text[copied..]
    }

    /// The text without the slots' parameters, which leaves those at their defaults.
    pub fn without_slots(&self) -> String {
        let mut text = self.text.clone();
        for slot in self.slots.iter().rev() {
            let rest = text[slot.span.end..].trim_start();
            text =
                format!("{}{}", &text[..slot.span.start], rest.strip_prefix(',').unwrap_or(rest));
        }
        text
    }
}

impl Token<'_> {
    fn end(self) -> usize {
        self.start + self.text.len()
    }

    fn is_quoted(self) -> bool {
        self.text.starts_with(['"', '\''])
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let ends_word = |character: char| character.is_whitespace() || "()[],=\"'".contains(character);
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => rest[1..].find(first).map_or(rest.len(), |inside| inside + 2),
            _ if ends_word(first) => 1,
            _ => rest.find(ends_word).unwrap_or(rest.len()),
        };
        tokens.push(Token { start: text.len() - rest.len(), text: &rest[..length] });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// How many tokens come before the comma or the bracket that ends the value.
fn length_of_value(tokens: &[Token]) -> Result<usize> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "," | ")" | "]" if depth == 0 => return Ok(at),
            "(" | "[" => depth += 1,
            ")" | "]" => depth -= 1,
            _ => {}
        }
    }
    Err(Error::new("a bracket or a quote is not closed"))
}

/// Whether a value is a range or a list. A nested algorithm is neither, though its own parameters
/// may be.
fn is_to_be_tuned(value: &[Token]) -> bool {
    let is_nested = value.iter().any(|token| token.text == "=");
    let has_range = value.iter().any(|token| !token.is_quoted() && token.text.contains(".."));
    value.first().is_some_and(|first| first.text == "[") || (has_range && !is_nested)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_are_found_at_any_depth_but_not_in_quotes() {
        let text = "batch(by=kpb(percent = 5 .. 100), at='../é', order=[a, b(c=1)], n=log(1..9))";
        let template = Template::parse(text).unwrap();
        let slots: Vec<[&str; 3]> =
            template.slots().iter().map(|it| [&*it.owner, &it.key, &it.written]).collect();
        let expected = [
            ["kpb", "percent", "5 .. 100"],
            ["batch", "order", "[a, b(c=1)]"],
            ["batch", "n", "log(1..9)"],
        ];
        assert_eq!(slots, expected);
        assert_eq!(
            template.fill(["7", "a", "3"].map(String::from)),
            "batch(by=kpb(percent=7), at='../é', order=a, n=3)"
        );
        assert_eq!(template.without_slots(), "batch(by=kpb(), at='../é',  )");
    }
}
