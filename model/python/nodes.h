// Questions about a syntax tree that its shape alone answers, whatever its names mean.
#pragma once

#include <algorithm>
#include <functional>

#include "model/python/syntax.h"

namespace stagescope::python {

using Nodes = std::vector<const Node*>;

/// A node of no kind, which is false.
const Node& noNode();

bool isComprehension(const Node& node);
bool isLoop(const Node& node);
bool isText(const Node& node);

/// `a in b` or `a not in b`.
bool isMembershipTest(const Node& node);

/// Code in an f-string or a t-string is not safe to edit. Its text can be part of the result, and before
/// Python 3.12 its places are not exact and it cannot hold every quote.
bool isInFormattedString(const Node& node);

/// Whether code of the same function could go on after the statement has failed.
bool mayCatchErrorsOf(const Node& statement);

/// The loops and comprehensions that repeat the node within its function, innermost first.
Nodes loopsAround(const Node& node);

/// Its statements, without a docstring.
Nodes bodyOf(const Node& function);

/// What the function returns, if that is all that it does; otherwise a node of no kind.
const Node& onlyReturnOf(const Node& function);

/// The `def` around the node; a node of no kind outside any.
const Node& functionAround(const Node& node);

/// The last name in `a.b.name`, or the name itself.
const std::string& lastNameOf(const Node& expression);

/// The place of that name in the source.
std::size_t startOfLastName(const Node& expression);

/// The scope in which the node is evaluated.
const Node& scopeOf(const Node& node);

/// The statement that holds the node, which may be the node.
const Node& statementOf(const Node& node);

/// The statements of its block, itself among them.
Nodes blockOf(const Node& statement);

/// The statement after it in its block; a node of no kind if it is the last.
const Node& nextStatement(const Node& statement);

/// The one plain name that a statement assigns a value to; a node of no kind otherwise.
const Node& assignedName(const Node& statement);

bool anyIn(const Node& node, const std::function<bool(const Node&)>& holds);

/// The name of the method if the node is a call of `receiver.method(...)`; otherwise empty.
const std::string& methodOf(const Node& call);
const Node& receiverOf(const Node& call);

/// An argument given by position or by keyword; a node of no kind if it is not.
const Node& argumentOf(const Node& call, std::size_t position, std::string_view keyword);
const Node& keywordArgument(const Node& call, std::string_view keyword);
std::size_t argumentCount(const Node& call);
bool hasUnpackedArguments(const Node& call);

/// The call that this expression is the receiver of; a node of no kind if it is not one.
const Node& callOn(const Node& receiver);

}  // namespace stagescope::python
