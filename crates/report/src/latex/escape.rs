//! Any text as LaTeX that prints it, under pdfLaTeX with no package and any font encoding.

/// The characters that are set as mathematics.
const SYMBOLS: &str = r"
    α \alpha β \beta γ \gamma δ \delta ε \varepsilon ϵ \epsilon ζ \zeta η \eta θ \theta ϑ \vartheta
    ι \iota κ \kappa λ \lambda μ \mu µ \mu ν \nu ξ \xi ο o π \pi ρ \rho ς \varsigma σ \sigma τ \tau
    υ \upsilon φ \varphi ϕ \phi χ \chi ψ \psi ω \omega Γ \Gamma Δ \Delta Θ \Theta Λ \Lambda Ξ \Xi
    Π \Pi Σ \Sigma Υ \Upsilon Φ \Phi Ψ \Psi Ω \Omega − - × \times ± \pm ≈ \approx ≤ \leq ≥ \geq
    ≠ \neq ∞ \infty → \rightarrow ← \leftarrow · \cdot √ \surd ∑ \Sigma ∗ \ast ★ \star ℓ \ell
    † {}^\dagger ‡ {}^\ddagger ° {}^\circ ′ {}' < {<} > {>} | | ⁺ {}^+ ⁻ {}^- ⁰ {}^0 ¹ {}^1 ² {}^2
    ³ {}^3 ⁴ {}^4 ₀ {}_0 ₁ {}_1 ₂ {}_2 ₃ {}_3 ₄ {}_4 \ \backslash { \{ } \}";

/// The Greek capitals that look like Latin ones, and so have no command.
const GREEK_CAPITALS: &str = "ΑΒΕΖΗΙΚΜΝΟΡΤΧ";
const THEIR_LATIN_TWINS: &str = "ABEZHIKMNOPTX";
/// The Latin letters that LaTeX's default encoding lacks.
const RARE_LETTERS: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ÷";

pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' => escaped.extend(['\\', character]),
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '"' => escaped += r"\texttt{\char34}",
            '\u{a0}' => escaped.push('~'),
            // These would join into a ligature, or be read as part of the line break before them.
            '-' | '\'' if escaped.ends_with(character) => escaped.extend(['{', '}', character]),
            '[' | '*' | '`' => escaped.extend(['{', character, '}']),
            _ if character.is_control() => escaped.push(' '),
            _ => escaped += &letter(character),
        }
    }
    escaped
}

fn letter(character: char) -> String {
    if character.is_ascii_alphanumeric() || character == ' ' {
        return character.into();
    }
    let mut words = SYMBOLS.split_whitespace();
    while let Some((symbol, command)) = words.next().zip(words.next()) {
        if symbol.starts_with(character) {
            return format!(r"\ensuremath{{{command}}}");
        }
    }
    let mut twins = GREEK_CAPITALS.chars().zip(THEIR_LATIN_TWINS.chars());
    if let Some((_, latin)) = twins.find(|&(greek, _)| greek == character) {
        return latin.into();
    }
    let is_known =
        character.is_ascii() || ('À'..='ſ').contains(&character) || "–—‘’“”…".contains(character);
    if is_known && !RARE_LETTERS.contains(character) {
        return character.into();
    }
    // pdfLaTeX would fail on this character, so it prints the code point instead. XeLaTeX and
    // LuaLaTeX, which define `\Umathchar`, can set the character itself.
    format!(r"\ifdefined\Umathchar{{{character}}}\else{{[U+{:04X}]}}\fi{{}}", u32::from(character))
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn special_characters_stay_text() {
        assert_eq!(escape(r#"[a_b%&"--"#), r"{[}a\_b\%\&\texttt{\char34}-{}-");
        assert_eq!(escape(r"\x{<"), r"\ensuremath{\backslash}x\ensuremath{\{}\ensuremath{{<}}");
    }

    #[test]
    fn greek_is_mathematics_and_accents_are_left_alone() {
        assert_eq!(escape("α-Moré Τ"), r"\ensuremath{\alpha}-Moré T");
        assert!(escape("表").contains("[U+8868]"));
    }
}
