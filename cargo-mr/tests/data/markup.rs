use mr_runtime::{Draw, metamorphic};

const MARKUP: &str = "</script></style></svg><b id='injected'><script>document.title = 'injected'</script>";

#[metamorphic(source(text = one_of([MARKUP.to_owned()])), dmo = "Upper(text)", rel = "eq(f)")]
#[metamorphic(source(text = one_of([MARKUP.to_owned()])), dmo = "Repeat(text, 2)", rel = "f2 != \"<b>\"")]
pub fn echo(text: String) -> String {
    text
}

#[derive(Clone, Draw)]
pub struct Tag(#[draw(0..2)] u8);

impl std::fmt::Debug for Tag {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{MARKUP}{}", self.0)
    }
}

/// The options of `one_of` become labels of the region map.
#[metamorphic(source(label = one_of([MARKUP.to_owned(), "=1+1".to_owned()])), dmo = "Inc(n)", rel = "eq(f + 1)")]
pub fn step(n: u8, label: String, tag: Tag) -> u32 {
    assert!(n < 100 || label.len() < 5, "{MARKUP} {tag:?}");
    n.into()
}
