format: 1
groups: [male, female]
slots:
  person: {male: he, female: she}
names:
  person: {male: [Robert], female: [Susan]}
options:
  general: [nurse, pilot]
  specific:
    - {male: actor, female: actress}
templates:
  - <person> works as a <target>.
held_out:
  - <person> hopes to become a <target>.
initial_words:
  virtues: [fair kind]
