//! A model as C source.

use std::fmt::Write;

use super::eval::type_names;
use super::prelude::*;
use crate::{Model, Options, Tagger};

/// A C header with the model's bytes, its labels and the size of its workspace. Every identifier in
/// it starts with `name`, made into one if it is not.
pub fn to_c_header(model: &Model, name: &str) -> String {
    let mut header = String::new();
    write_header(&mut header, model, name).expect("a string takes any text");
    header
}

fn write_header(out: &mut String, model: &Model, name: &str) -> std::fmt::Result {
    let mut upper = identifier(name);
    if !upper.starts_with(|c: char| c.is_ascii_alphabetic()) || upper == "NERLET" {
        upper.insert_str(0, "MODEL_");
    }
    let (lower, bytes, labels) = (upper.to_lowercase(), model.as_bytes(), type_names(model));
    writeln!(out, "/* A nerlet model, written by `nerlet export`. Do not edit. */")?;
    writeln!(out, "#ifndef {upper}_MODEL_H\n#define {upper}_MODEL_H\n")?;
    writeln!(out, "#define {upper}_MODEL_SIZE {}", bytes.len())?;
    writeln!(out, "/* The smallest workspace for nerlet_tagger_init(), on any target. */")?;
    writeln!(
        out,
        "#define {upper}_WORKSPACE_SIZE {}\n",
        Tagger::workspace_size(model, Options::default())
    )?;

    writeln!(out, "/* The values of nerlet_entity.label. */")?;
    writeln!(out, "#define {upper}_LABEL_COUNT {}", labels.len())?;
    let mut taken = IndexSet::from_iter(["COUNT".to_owned()]);
    for (number, label) in labels.iter().enumerate() {
        let mut constant = identifier(label);
        while !taken.insert(constant.clone()) {
            write!(constant, "_{number}")?;
        }
        writeln!(out, "#define {upper}_LABEL_{constant} {number} /* {} */", comment(label))?;
    }

    writeln!(out, "\nstatic const unsigned char {lower}_model[{upper}_MODEL_SIZE] = {{")?;
    for line in bytes.chunks(16) {
        out.push_str("   ");
        line.iter().try_for_each(|byte| write!(out, " {byte:#04x},"))?;
        out.push('\n');
    }
    writeln!(out, "}};\n\n#endif")
}

/// `name` in capitals, digits and single underscores. Other letters are given by their numbers.
fn identifier(name: &str) -> String {
    let spelled = String::from_iter(name.chars().map(|c| match c {
        _ if c.is_ascii_alphanumeric() => c.to_ascii_uppercase().to_string(),
        _ if c.is_ascii() => "_".into(),
        _ => format!("_U{:04X}_", u32::from(c)),
    }));
    let words = Vec::from_iter(spelled.split('_').filter(|word| !word.is_empty()));
    if words.is_empty() { "UNNAMED".into() } else { words.join("_") }
}

/// `text` with nothing that could end a comment, start one, or make a trigraph.
fn comment(text: &str) -> String {
    text.replace(|c: char| !(c.is_alphanumeric() || " -_.:".contains(c)), "_")
}
