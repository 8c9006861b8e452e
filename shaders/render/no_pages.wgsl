// Only the paged method has pages to show.

struct ManylightPage {
    id: u32,
    redraws: u32,
}

fn manylight_page(fragment: ManylightFragment) -> ManylightPage {
    return ManylightPage();
}
