//! Reads the model that `crf_learn` writes on a little-endian machine. CRF++ itself cannot turn
//! one back into text.

use zerocopy::little_endian::{F32, F64};
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use super::{Foreign, VERSION, weight_count};
use crate::host::prelude::*;
use crate::host::template::Template;
use crate::host::{Encoding, TextReader};
use crate::wire::{I32, Reader, U32};

/// CRF++ reads lines of up to this many bytes.
const MAX_FEATURE_BYTES: usize = 8192;

#[derive(FromBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Header {
    version: U32,
    kind: I32,
    cost_factor: F64,
    weight_count: U32,
    columns: U32,
    trie_bytes: U32,
}

/// A cell of a double-array trie. The node whose `base` is b has its child for byte c in cell
/// b + c + 1, and its value in cell b, if their `check` is b.
#[derive(FromBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Cell {
    base: I32,
    check: U32,
}

pub(super) fn is_one(start: &[u8]) -> bool {
    start.starts_with(&VERSION.to_le_bytes())
}

pub(super) fn read(bytes: &[u8], encoding: Encoding) -> Result<Foreign> {
    let damaged = || Error::new("this binary CRF++ model is cut short or damaged");
    let mut reader = Reader(bytes);
    let header: &Header = reader.record().ok_or_else(damaged)?;
    let mut strings = || {
        let len = reader.record::<U32>().ok_or_else(damaged)?.get();
        let ended: &[u8] = reader.records(len as usize).ok_or_else(damaged)?;
        decode(ended.split(|&byte| byte == 0).filter(|text| !text.is_empty()), encoding)
    };
    let (labels, templates) = (strings()?, strings()?);
    let trie = reader.records(header.trie_bytes.get() as usize / size_of::<Cell>());
    let weights = reader.records::<F32>(header.weight_count.get() as usize).ok_or_else(damaged)?;
    let keys = trie.filter(|_| reader.0.is_empty()).and_then(keys).ok_or_else(damaged)?;

    let texts = decode(keys.iter().map(|(text, _)| &text[..]), encoding)?;
    let features = Vec::from_iter(texts.into_iter().zip(keys.iter().map(|key| key.1)));
    let fits =
        |(text, id): &(String, usize)| id + weight_count(text, labels.len()) <= weights.len();
    if features.len() != keys.len()
        || !features.iter().all(fits)
        || !weights.iter().all(|weight| weight.get().is_finite())
    {
        return Err(damaged());
    }
    Ok(Foreign {
        templates: Template::parse_all(&templates.join("\n"))?,
        weights: weights.iter().map(|weight| weight.get()).collect(),
        cost_factor: header.cost_factor.get() as f32,
        labels,
        features,
    })
}

/// Every key of a trie, in order, and its value.
fn keys(trie: &[Cell]) -> Option<Vec<(Vec<u8>, usize)>> {
    let mut children = HashMap::<usize, Vec<usize>>::default();
    for (at, cell) in trie.iter().enumerate().filter(|(_, cell)| cell.check.get() != 0) {
        children.entry(cell.check.get() as usize).or_default().push(at);
    }
    let (mut keys, mut text) = (Vec::new(), Vec::new());
    let mut waiting = vec![(trie.first()?, 0, None)];
    while let Some((node, depth, byte)) = waiting.pop() {
        text.truncate(depth);
        text.extend(byte);
        let base = usize::try_from(node.base.get()).ok()?;
        // Taking the children away means that no node is visited twice.
        for at in children.remove(&base).filter(|_| depth < MAX_FEATURE_BYTES)?.into_iter().rev() {
            match at.checked_sub(base)?.checked_sub(1) {
                Some(byte) => waiting.push((&trie[at], text.len(), Some(u8::try_from(byte).ok()?))),
                None => keys.push((text.clone(), usize::try_from(!trie[at].base.get()).ok()?)),
            }
        }
    }
    Some(keys)
}

fn decode<'t>(texts: impl Iterator<Item = &'t [u8]>, encoding: Encoding) -> Result<Vec<String>> {
    let lines = Vec::from_iter(texts.flat_map(|text| [text, b"\n"])).concat();
    let decoded = TextReader::new(&lines[..], encoding).read_all().map_err(|_| {
        Error::new("the model's text is in another encoding; name it with --encoding")
    })?;
    Ok(decoded.lines().map(|line| line.trim_ascii().to_owned()).collect())
}
