//! Checks on the public corpora in the folder that NERLET_DATA names:
//!
//! ```sh
//! make -C models inputs
//! cargo test --release --test corpora -- --ignored
//! ```

mod accuracy;
mod bundled;
mod italian;
mod published;
mod raw_text;
mod redaction;
mod research;
#[path = "../support/mod.rs"]
mod support;
mod urdu;

use support::Folder;

/// A folder in which `data` is the public data.
fn with_data() -> Folder {
    let data =
        std::env::var_os("NERLET_DATA").expect("NERLET_DATA must name the data; see data/fetch");
    let (folder, data) = (Folder::new(), std::fs::canonicalize(data).unwrap());
    #[cfg(unix)]
    std::os::unix::fs::symlink(data, folder.path("data")).unwrap();
    #[cfg(windows)]
    std::os::windows::fs::symlink_dir(data, folder.path("data")).unwrap();
    folder
}

/// The mean F1 over seeds 1 to 3, of models that must fit in `budget` bytes.
fn mean_f1(folder: &Folder, training: &str, test: &str, budget: usize) -> f64 {
    let of_seed = |seed| {
        folder.run(&format!("train {training} --seed {seed} -o m"));
        assert!(folder.read("m").len() <= budget);
        folder.f1("m", test)
    };
    let mean = (1..=3).map(of_seed).sum::<f64>() / 3.0;
    println!("{mean:.2} on {test} after {training}");
    mean
}
