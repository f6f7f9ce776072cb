//! Reads what `crf_learn -t` writes: a header, labels, templates, features and weights.

use std::str::FromStr;

use super::{Foreign, VERSION, weight_count};
use crate::host::prelude::*;
use crate::host::template::Template;

/// A line and its number.
type Line<'t> = (usize, &'t str);

pub(super) fn read(text: &str) -> Result<Foreign> {
    let mut lines =
        (1..).zip(text.lines().map(str::trim_ascii)).skip_while(|line| line.1.is_empty());
    let mut block = || Vec::from_iter(lines.by_ref().take_while(|line| !line.1.is_empty()));
    let header = block();
    if !header.first().is_some_and(|line| line.1.starts_with("version:")) {
        return Err(Error::new("this is no CRF++ model; a text one starts with `version: 100`"));
    }
    if field::<u32>(&header, "version")? != VERSION {
        return Err(Error::at(header[0].0, format!("only version {VERSION} is known")));
    }
    let (count, cost_factor) = (field(&header, "maxid")?, field(&header, "cost-factor")?);
    let (labels, templates, features) = (block(), block(), block());

    let (mut weights, mut last_line) = (Vec::new(), 0);
    for (number, line) in lines.filter(|line| !line.1.is_empty()) {
        let weight = line.parse().ok().filter(|weight: &f32| weight.is_finite());
        weights.push(weight.ok_or_else(|| Error::at(number, format!("`{line}` is no weight")))?);
        last_line = number;
    }
    if weights.len() != count {
        let cause = format!("there are {} weights, but `maxid` is {count}", weights.len());
        return Err(Error::at(last_line.max(header[0].0), cause));
    }
    let features = features.iter().map(|&(number, line)| {
        let parts = line.split_once(' ').and_then(|(id, text)| Some((id.parse().ok()?, text)));
        let (id, text): (usize, _) =
            parts.ok_or_else(|| Error::at(number, "a feature is a number, a space and a text"))?;
        if id.saturating_add(weight_count(text, labels.len())) > count {
            return Err(Error::at(number, format!("this feature runs past the {count} weights")));
        }
        Ok((text.to_owned(), id))
    });
    // Blank lines before the templates keep the file's line numbers.
    let mut template_text = "\n".repeat(templates.first().map_or(0, |line| line.0 - 1));
    template_text.extend(templates.iter().flat_map(|line| [line.1, "\n"]));
    Ok(Foreign {
        templates: Template::parse_all(&template_text)?,
        features: features.collect::<Result<_>>()?,
        labels: labels.iter().map(|line| line.1.to_owned()).collect(),
        weights,
        cost_factor,
    })
}

fn field<T: FromStr>(header: &[Line], name: &str) -> Result<T> {
    let value = |&(number, line): &Line| {
        let value = line.strip_prefix(name)?.strip_prefix(':')?.trim_ascii();
        Some(value.parse().map_err(|_| Error::at(number, format!("`{value}` is no {name}"))))
    };
    let missing = || Err(Error::at(header[0].0, format!("the header has no `{name}`")));
    header.iter().find_map(value).unwrap_or_else(missing)
}
