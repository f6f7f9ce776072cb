//! What `-m` names: a file, or a model that is built in.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use nerlet::Model;

const BUNDLED: [(&str, &[u8]); 4] = [
    ("en", include_bytes!("../../../models/en/en.nerlet")),
    ("ur", include_bytes!("../../../models/ur/ur.nerlet")),
    ("it", include_bytes!("../../../models/it/it.nerlet")),
    ("it-paper", include_bytes!("../../../models/it-paper/it-paper.nerlet")),
];

#[derive(clap::Args)]
pub struct ModelOption {
    /// A model file, or the name of a bundled model: en, ur, it or it-paper.
    #[arg(short, long, value_name = "MODEL")]
    pub model: PathBuf,
}

/// A model's bytes, and where they came from.
pub struct ModelFile {
    path: PathBuf,
    bytes: Cow<'static, [u8]>,
}

impl ModelFile {
    /// A file called `en` is reached as `./en`.
    pub fn read(path: &std::path::Path) -> Result<Self> {
        let bytes = match BUNDLED.iter().find(|(name, _)| path.as_os_str() == *name) {
            Some(&(_, bytes)) => bytes.into(),
            None => std::fs::read(path).map(Cow::from).with_context(|| {
                let names = BUNDLED.map(|(name, _)| name).join(", ");
                format!("{}: neither a model file nor a bundled model ({names})", path.display())
            })?,
        };
        Ok(Self { path: path.into(), bytes })
    }

    pub fn open(&self) -> Result<Model<'_>> {
        Model::open(&self.bytes).with_context(|| self.path.display().to_string())
    }
}
