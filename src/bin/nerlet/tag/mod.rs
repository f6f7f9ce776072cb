use anyhow::Result;
#[derive(clap::Args)]
pub struct Tag {}
impl Tag {
    pub fn run(self) -> Result<()> {
        Ok(())
    }
}
