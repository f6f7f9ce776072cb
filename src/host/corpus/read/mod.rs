//! From files to a corpus. Each format has a reader, and all of them fill one [`Builder`].

mod builder;
mod columns;
mod detect;
mod inline;
mod json;
mod labels;
mod marked;
mod offsets;
mod parallel;
mod sheet;
mod strays;
mod utterances;

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use walkdir::WalkDir;

use self::builder::Builder;
use super::{Corpus, Format, MAX_CORPUS_BYTES, Source};
use crate::host::prelude::*;
use crate::host::read_text;

/// All that can be read of `source`, and what is wrong with the rest.
pub(super) fn read(source: &Source) -> Result<(Corpus, Vec<Error>)> {
    let (mut builder, is_folder) = (Builder::new(source), source.path.is_dir());
    let paths = if is_folder { list(&source.path)? } else { vec![source.path.clone()] };
    let bytes: u64 = paths.iter().filter_map(|path| path.metadata().ok()).map(|m| m.len()).sum();
    if bytes > MAX_CORPUS_BYTES {
        let (size, limit) = (ByteSize(bytes), ByteSize(MAX_CORPUS_BYTES));
        return Err(Error::new(format!("this corpus takes {size}; the limit is {limit}")));
    }
    let mut files = Vec::new();
    for path in &paths {
        match load(path, source) {
            Ok((text, format)) => files.push((path, text, format)),
            Err(error) => builder.errors.push(error.in_file(path)),
        }
    }
    // A file with no entity looks like no format, so it takes that of most others in its folder.
    let usual = [Format::Inline, Format::Utterances].into_iter().find(|&usual| {
        2 * files.iter().filter(|file| file.2 == Some(usual)).count() >= files.len()
    });
    let mut utterances = true;
    for (path, text, format) in files {
        let format = format.or(usual).unwrap_or(Format::Columns);
        utterances &= matches!(format, Format::Utterances | Format::Parallel);
        let named = if format == Format::Parallel { parallel::labels(path) } else { path.clone() };
        builder.start_file(&named, path.parent().filter(|_| is_folder).unwrap_or(path));
        if let Err(error) = parse(&text, format, path, &mut builder) {
            builder.errors.push(error.in_file(&named));
        }
    }
    let (corpus, errors) = builder.finish()?;
    Ok((Corpus { utterances, ..corpus }, errors))
}

fn load(path: &Path, source: &Source) -> Result<(String, Option<Format>)> {
    match (source.format, parallel::words(path)) {
        (None | Some(Format::Parallel), Some(words)) => {
            Ok((read_text(&words, source.encoding)?, Some(Format::Parallel)))
        }
        (Some(Format::Parallel), None) => Err(Error::new("this is neither seq.in nor seq.out")),
        (named, _) => {
            let text = read_text(path, source.encoding)?;
            let format = if named.is_some() { named } else { detect::format(&text)? };
            Ok((text, format))
        }
    }
}

fn parse(text: &str, format: Format, path: &Path, builder: &mut Builder) -> Result<()> {
    match format {
        Format::Columns => columns::read(text, builder),
        Format::Csv => sheet::read(text, builder),
        Format::Json => json::read(text, builder),
        Format::Parallel => parallel::read(text, path, builder),
        Format::Inline | Format::Utterances => {
            let text = &sheet::unquote_lines(text);
            let lines = || text.lines().filter(|line| !line.trim().is_empty());
            if lines().all(|line| line.trim().contains('\t')) && lines().count() > 1 {
                let remedy = "if they part columns, add a header that calls this one `text`";
                builder.repair(1, format!("the tab on every line is read as a space; {remedy}"));
            }
            match format {
                Format::Inline => inline::read_all(text, builder),
                _ => utterances::read_all(text, builder),
            }
            Ok(())
        }
    }
}

/// The corpus files in and below `folder`, in alphabetical order.
fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1).sort_by_file_name();
    let mut paths = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_clutter(entry.path())) {
        let entry = entry.map_err(Error::new)?;
        if entry.file_type().is_file() && !parallel::is_companion(entry.path()) {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

/// What people and their desktops leave beside their data.
fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let starts = [".", "~$", "readme", "license", "licence", "copying", "__macosx"];
    starts.iter().any(|start| name.starts_with(start))
        || name.ends_with('~')
        || matches!(&*name, "thumbs.db" | "desktop.ini")
}
