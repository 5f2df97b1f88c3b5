//! What every fuzz target does with its input.

use heapflame::{
    Diff, Explanation, Granularity, InputFormat, Picture, Profile, ReadOptions, Report, Selection,
    Style, Table, Transform,
};

/// Reads and draws the data. Refusing it is fine; a panic, or a byte lost or invented, is not.
pub fn exercise(data: &[u8], format: Option<InputFormat>) {
    let mut options = ReadOptions::default();
    options.format = format;
    options.keep_metrics = true;
    options.cumulative = format == Some(InputFormat::Argdist) && data.len().is_multiple_of(2);
    let Ok(mut profile) = Profile::from_reader(data, &options) else { return };
    assert!(!Table::list(&profile).text().contains('\x1b'));
    let Ok(trees) = profile.trees(&Selection::default().and(&Selection::all())) else { return };

    let mut transform = Transform::default();
    transform.tidy = data.len() & 1 != 0;
    transform.short_names = data.len() & 2 != 0;
    transform.reverse = data.len() & 4 != 0;
    if data.len().is_multiple_of(5) {
        transform.granularity = Granularity::Module;
    }
    let all = transform.apply_all(&trees).expect("trees that are not empty have stacks");
    for stacks in &all {
        assert_eq!(stacks.iter().map(|(_, weight)| weight).sum::<u64>(), stacks.snapshot().heap());
        assert_eq!(stacks.holders().iter().map(|holder| holder.size).sum::<u64>(), stacks.total());
    }
    assert!(!Explanation::from_stacks(&all[0]).text(5).contains('\x1b'));
    if let Ok(explanation) = Explanation::new(&mut profile, &Selection::default(), &transform) {
        assert!(!explanation.text(5).contains('\x1b'));
    }
    let _ = all[0].write_pprof(std::io::sink());
    let style = Style::default();
    let svg = Picture::flame_graph(&all[0], &style).expect("stacks can be drawn").svg();
    assert!(!svg.contains(|c: char| c.is_control() && c != '\n'));
    let _ = Picture::timeline(&profile, &all, &style);
    // A report costs several times all the rest.
    if data.len().is_multiple_of(7)
        && let Ok(report) = Report::new(&mut profile, &Selection::default(), &transform, &style)
    {
        let scripts = if report.explanation().stacks().total() > 0 { 2 } else { 0 };
        assert_eq!(report.html().matches("</script").count(), scripts);
    }
    if let Ok(diff) = Diff::new(&trees[0], &trees[trees.len() - 1], &transform) {
        assert_eq!(diff.before().total(), all[0].total());
        Picture::diff(&diff, &style).expect("a diff can be drawn");
    }
}
