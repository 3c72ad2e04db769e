//! Changes to a generated project that keep its meaning.

use std::collections::BTreeSet;

use fastrand::Rng;
use sctype_syntax::{SourceFile, ast::*, lexemes};

use crate::project::{FAULT_MARK, GENERATED_FUNCTION};
use crate::walk::{self, Node};
use crate::{File, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// Renames the files, which are read in the order of their names.
    ReorderFiles,
    ReorderFunctions,
    /// Puts other white space and comments between the tokens.
    Reformat,
    ExtractLocals,
    ExtractHelpers,
    /// Gives a meaningless name to each function that no interface declares.
    RenameFunctions,
}

type Edits = Vec<(Span, String)>;

impl Rewrite {
    pub fn apply(self, project: &Project, seed: u64) -> Project {
        let mut rng = Rng::with_seed(seed);
        let edits: fn(&SourceFile, &mut Rng) -> Edits = match self {
            Self::ReorderFiles => return rename_files(project, &mut rng),
            Self::RenameFunctions => return rename_functions(project, &mut rng),
            Self::ReorderFunctions => reorder_functions,
            Self::Reformat => reformat,
            Self::ExtractLocals => |file, rng| extract(file, rng, as_local),
            Self::ExtractHelpers => |file, rng| extract(file, rng, as_helper),
        };
        let rewritten = |source: &SourceFile| {
            let mut file = File { name: source.name.clone(), text: source.text.to_string() };
            file.edit(edits(source, &mut rng));
            file
        };
        Project { files: project.parse().files.iter().map(rewritten).collect() }
    }
}

fn rename_files(project: &Project, rng: &mut Rng) -> Project {
    let mut files = project.files.clone();
    for index in 0..files.len() {
        let old = files[index].name.clone();
        let new = format!("{}{}_{old}", rng.lowercase(), rng.lowercase());
        files
            .iter_mut()
            .for_each(|file| file.text = file.text.replace(&format!("/{old}"), &format!("/{new}")));
        files[index].name = new;
    }
    Project { files }
}

fn rename_functions(project: &Project, rng: &mut Rng) -> Project {
    let sources = project.parse();
    let names = |has_body: bool| -> BTreeSet<&str> {
        let functions = sources.files.iter().flat_map(|file| walk::functions(&file.ast));
        let chosen =
            functions.filter(|it| it.kind == FunctionKind::Function && it.body.is_some() == has_body);
        chosen.map(|it| it.name.as_str()).collect()
    };
    let mut names: Vec<_> = names(true).difference(&names(false)).copied().collect();
    rng.shuffle(&mut names);

    let renamed = |file: &File| {
        let tokens: Vec<_> = lexemes(&file.text).collect();
        let called = tokens.windows(2).filter(|pair| pair[1].text == "(").map(|pair| &pair[0]);
        let edits = called.filter_map(|token| {
            // From 100, since a name that ends in 0 or 1 could be read as a side of a pair.
            Some((token.span, format!("f{}", 100 + names.iter().position(|&name| name == token.text)?)))
        });
        let mut file = file.clone();
        file.edit(edits.collect());
        file
    };
    Project { files: project.files.iter().map(renamed).collect() }
}

fn reorder_functions(file: &SourceFile, rng: &mut Rng) -> Edits {
    let shuffled = |items: &Items| {
        let mut texts: Vec<_> =
            items.functions.iter().map(|it| walk::text(file, it.span).to_owned()).collect();
        rng.shuffle(&mut texts);
        items.functions.iter().map(|function| function.span).zip(texts).collect::<Vec<_>>()
    };
    walk::scopes(&file.ast).flat_map(shuffled).collect()
}

fn reformat(file: &SourceFile, rng: &mut Rng) -> Edits {
    const GAPS: [&str; 6] = [" ", "  ", "\t", "\n", "\r\n", " /* é */ "];
    let tokens: Vec<_> = lexemes(&file.text).collect();
    let gap = |pair: &[sctype_syntax::Lexeme]| {
        let span = Span { start: pair[0].span.end, end: pair[1].span.start };
        // A statement or a comment keeps its line's end, so that a line is of one statement alone.
        let ends_line = pair[0].is_comment || [";", "{", "}"].contains(&pair[0].text);
        let may_part = span.start < span.end || ["(", ",", "["].contains(&pair[0].text);
        (may_part && !ends_line).then(|| (span, GAPS[rng.usize(..GAPS.len())].to_owned()))
    };
    tokens.windows(2).filter_map(gap).collect()
}

/// An arithmetic expression that is to get a name.
struct Extraction<'a> {
    file: &'a SourceFile,
    function: &'a Function,
    statement: &'a Stmt,
    expr: &'a Expr,
    name: String,
    /// [`FAULT_MARK`] if the statement has it.
    mark: &'static str,
}

fn extract(file: &SourceFile, rng: &mut Rng, edits_for: fn(&Extraction) -> Edits) -> Edits {
    let mut edits = Vec::new();
    for function in walk::functions(&file.ast).filter(|it| it.name.starts_with(GENERATED_FUNCTION)) {
        for statement in walk::blocks(file, function).flat_map(|(statements, _)| statements) {
            let Some(expr) = rng.choice(extractable(statement)) else { continue };
            let is_faulty = file.text[..statement.span.start as usize].trim_end().ends_with(FAULT_MARK);
            let name = format!("extracted_{}", expr.span.start);
            let mark = if is_faulty { FAULT_MARK } else { "" };
            edits.extend(edits_for(&Extraction { file, function, statement, expr, name, mark }));
        }
    }
    edits
}

/// The sums and products that a simple statement always evaluates.
fn extractable(statement: &Stmt) -> Vec<&Expr> {
    use BinaryOp::*;
    let mut pending = match &statement.kind {
        StmtKind::Expr(expr) | StmtKind::Declare(_, Some(expr)) | StmtKind::Return(Some(expr)) => vec![expr],
        _ => vec![],
    };
    let mut found = Vec::new();
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Ternary(..) => continue,
            ExprKind::Chain(_, rest) if rest.iter().any(|(op, _)| matches!(op, And | Or)) => continue,
            ExprKind::Chain(_, rest) if matches!(rest.last(), Some((Add | Sub | Mul | Div, _))) => {
                found.push(expr)
            }
            _ => {}
        }
        pending.extend(walk::operands(expr));
    }
    found
}

fn as_local(Extraction { file, statement, expr, name, mark, .. }: &Extraction) -> Edits {
    let declaration = format!("uint256 {name} = {};\n{mark} ", walk::text(file, expr.span));
    vec![(Span { end: statement.span.start, ..statement.span }, declaration), (expr.span, name.clone())]
}

fn as_helper(Extraction { file, function, expr, name, mark, .. }: &Extraction) -> Edits {
    let text = walk::text(file, expr.span);
    let declared = walk::nodes(file, function).into_iter().flat_map(|node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Declare(variables, _), .. }) => variables.as_slice(),
        _ => &[],
    });
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for variable in function.parameters.iter().chain(declared.flatten()) {
        let Some(name) = variable.name.map(|name| name.as_str()) else { continue };
        if lexemes(text).any(|it| it.text == name) && !arguments.contains(&name) {
            let ty = if matches!(variable.ty, Type::Address) { "address" } else { "uint256" };
            parameters.push(format!("{ty} {name}"));
            arguments.push(name);
        }
    }
    let header = format!("function {name}({}) private view returns (uint256)", parameters.join(", "));
    vec![
        (expr.span, format!("{name}({})", arguments.join(", "))),
        (
            Span { start: function.span.end, ..function.span },
            format!("\n{header} {{\n{mark} return {text};\n}}"),
        ),
    ]
}
