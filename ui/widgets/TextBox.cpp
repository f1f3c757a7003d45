#include "ui/widgets/TextBox.h"

#include "ui/widgets/Labels.h"
#include "ui/widgets/Theme.h"

#include <QtMath>

namespace pipewright {

TextBox::TextBox(Look look, const QString &text)
{
    constexpr std::array roles{"bare", "bareMuted", "code"};
    setRole(this, roles.at(size_t(look)));
    setReadOnly(true);
    setFocusPolicy(look == Look::Code ? Qt::StrongFocus : Qt::ClickFocus);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(look == Look::Code ? 10 : 0);
    if (look == Look::Code) {
        setFont(codeFont());
        setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    }
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    showText(text);
}

void TextBox::showText(const QString &text)
{
    if (text == m_text)
        return;
    // As a label's does, its text serves as its name unless it has been given one.
    constexpr qsizetype longestName = 200;
    if (accessibleName() == m_text.left(longestName))
        setAccessibleName(text.left(longestName));
    m_text = text;
    // A scroll bar narrows the text until it needs one, so only long text may have it.
    if (text.size() > 600 || text.count(u'\n') > 15)
        setVerticalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    setPlainText(text);
    updateGeometry();
}

QSize TextBox::sizeHint() const
{
    constexpr int usualWidth = 200;
    return {usualWidth, heightForWidth(std::max(width(), usualWidth))};
}

int TextBox::heightForWidth(int width) const
{
    constexpr int mostLines = 30; // longer text scrolls
    const int frame = 2 * frameWidth();
    QTextDocument measured(m_text.left(20'000));
    measured.setDefaultFont(font());
    measured.setDocumentMargin(document()->documentMargin());
    measured.setTextWidth(width - frame);
    return std::min(qCeil(measured.size().height()), mostLines * fontMetrics().height()) + frame;
}

} // namespace pipewright
