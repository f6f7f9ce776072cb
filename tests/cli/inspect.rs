use nerlet::{Model, Options, Tagger};

use crate::support::Folder;

#[test]
fn inspect_gives_the_library_s_workspace_size_and_accounts_for_the_bytes() {
    let folder = Folder::with_model();
    let (bytes, about) = (folder.read("places"), folder.json("inspect -m places --json"));
    let workspace = Tagger::workspace_size(&Model::open(&bytes).unwrap(), Options::default());
    assert_eq!([&about["bytes"], &about["workspace_bytes"]], [bytes.len(), workspace]);
    let sections =
        about["sections"].as_array().unwrap().iter().map(|part| part["bytes"].as_u64().unwrap());
    assert!((1..64).contains(&(bytes.len() as u64 - sections.sum::<u64>())));
    assert!(folder.run("inspect places").stdout.contains("U %lower[-4] to %lower[4]"));
}
