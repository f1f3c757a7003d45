#include "ui/shell/ChoiceMenu.h"

#include "ui/widgets/Buttons.h"

#include <QActionGroup>
#include <QSettings>

namespace pipewright {

qsizetype ChoiceSetting::chosenIn(const QSettings &settings) const
{
    const auto found =
        std::ranges::find(options, settings.value("window/" + name).toString(), &Option::word);
    return found == options.end() ? 0 : found - options.begin();
}

QMenu *ChoiceSetting::addMenu(QMenu *parent, const QString &title, QSettings &settings,
                              const std::function<void()> &apply) const
{
    QMenu *menu = parent->addMenu(title);
    auto *group = new QActionGroup(menu);
    for (const Option &option : options) {
        const auto choose = [&settings, key = "window/" + name, word = option.word, apply] {
            settings.setValue(key, word);
            apply();
        };
        QAction *action = makeAction(menu, name + u'.' + option.word, option.title, {}, choose);
        action->setCheckable(true);
        menu->addAction(group->addAction(action));
    }
    group->actions().at(chosenIn(settings))->setChecked(true);
    return menu;
}

} // namespace pipewright
