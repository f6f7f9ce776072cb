//! The input embeddings of a Hugging Face model, for the whole words of its vocabulary.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::Metadata;
use serde::Deserialize;

use super::Vectors;
use crate::host::prelude::*;
use crate::host::{Encoding, read_text};

/// How the names of input embeddings end, in BERT and its kin, GPT-2, Llama, T5 and ModernBERT.
const TENSOR_NAMES: [&str; 5] = [
    "word_embeddings.weight",
    "wte.weight",
    "embed_tokens.weight",
    "shared.weight",
    "tok_embeddings.weight",
];

#[derive(Deserialize)]
struct Tokenizer {
    model: TokenizerModel,
}

#[derive(Deserialize)]
struct TokenizerModel {
    vocab: Vocabulary,
    continuing_subword_prefix: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Vocabulary {
    Numbered(IndexMap<String, usize>),
    Scored(Vec<(String, f64)>),
}

pub(super) fn read(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vectors> {
    let [tokenizer, weights] = ["tokenizer.json", "model.safetensors"].map(|it| folder.join(it));
    let mut words = whole_words(&tokenizer).map_err(|error| error.in_file(&tokenizer))?;
    words.retain(|(_, word)| wanted(word));
    words.sort();
    words.dedup_by_key(|(row, _)| *row);
    embeddings(&weights, &words).map_err(|error| error.in_file(&weights))
}

/// The pieces that can start a word, with their numbers.
fn whole_words(path: &Path) -> Result<Vec<(usize, String)>> {
    let Tokenizer { model } = serde_json::from_str(&read_text(path, Encoding::default())?)
        .map_err(|error| Error::at(error.line(), format!("this is no tokenizer: {error}")))?;
    let pieces = match model.vocab {
        Vocabulary::Numbered(pieces) => Vec::from_iter(pieces),
        Vocabulary::Scored(pieces) => pieces.into_iter().map(|(it, _)| it).zip(0..).collect(),
    };
    // WordPiece marks the pieces that go on with a word. The others mark those that start one.
    let whole = |piece: &str| match model.continuing_subword_prefix.as_deref() {
        None | Some("") => {
            piece.strip_prefix('▁').map(Into::into).or_else(|| unescape(piece.strip_prefix('Ġ')?))
        }
        Some(mark) => (!piece.starts_with(mark)).then(|| piece.into()),
    };
    Ok(pieces.iter().filter_map(|(piece, row)| Some((*row, whole(piece)?))).collect())
}

/// Byte-level vocabularies write the bytes that do not print as the characters from U+0100 on.
fn unescape(piece: &str) -> Option<String> {
    let escaped = || (0..=b' ').chain(0x7f..=0xa0).chain([0xad]);
    let byte = |c: char| u8::try_from(c).ok().or_else(|| escaped().nth(c as usize - 0x100));
    String::from_utf8(piece.chars().map(byte).collect::<Option<_>>()?).ok()
}

/// Reads only the rows of `words`, which are in order, since the file can take gigabytes.
fn embeddings(path: &Path, words: &[(usize, String)]) -> Result<Vectors> {
    let mut file = BufReader::new(File::open(path).map_err(Error::new)?);
    let damaged =
        |cause: io::Error| Error::new(format!("this is no whole safetensors file: {cause}"));
    let metadata = read_header(&mut file).map_err(damaged)?;
    let mut names = metadata.offset_keys().into_iter();
    let tensor = names
        .find(|name| TENSOR_NAMES.iter().any(|end| name.ends_with(end)))
        .and_then(|name| metadata.info(&name));
    let Some((tensor, &[rows, dimensions])) = tensor.map(|it| (it, &it.shape[..])) else {
        return Err(Error::new(format!("no matrix is called {}", TENSOR_NAMES.join(" or "))));
    };
    let decode: fn(&[u8]) -> f32 = match tensor.dtype {
        Dtype::F32 => |it| f32::from_le_bytes([it[0], it[1], it[2], it[3]]),
        Dtype::F16 => |it| f16::from_le_bytes([it[0], it[1]]).to_f32(),
        Dtype::BF16 => |it| bf16::from_le_bytes([it[0], it[1]]).to_f32(),
        other => {
            return Err(Error::new(format!("the embeddings are {other}, not F32, F16 or BF16")));
        }
    };
    let (mut vectors, width) = (Vectors::new(dimensions)?, tensor.dtype.bitsize() / 8);
    let (mut bytes, mut numbers) = (vec![0; width * dimensions], vec![0.0; dimensions]);
    let start =
        file.stream_position().map_err(damaged)?.saturating_add(tensor.data_offsets.0 as u64);
    for (row, word) in words {
        if *row >= rows {
            return Err(Error::new(format!(
                "there are {rows} embeddings, but `{word}` is number {row}"
            )));
        }
        let place = SeekFrom::Start(start.saturating_add((row * bytes.len()) as u64));
        let file = file.get_mut();
        file.seek(place).and_then(|_| file.read_exact(&mut bytes)).map_err(damaged)?;
        numbers.iter_mut().zip(bytes.chunks(width)).for_each(|(to, from)| *to = decode(from));
        vectors.push(word, &numbers)?;
    }
    Ok(vectors)
}

fn read_header(file: &mut impl Read) -> io::Result<Metadata> {
    let mut len = [0; 8];
    file.read_exact(&mut len)?;
    Ok(serde_json::from_reader(file.take(u64::from_le_bytes(len)))?)
}
