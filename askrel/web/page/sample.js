// The text that a new page starts with.
export const SAMPLE = `Ada Lovelace was born in London on 10 December 1815, the only child of Lord Byron and Anne Isabella Milbanke. She was tutored by Augustus De Morgan, and in 1835 she married William King. Her friend Charles Babbage had studied at Cambridge, where he founded the Analytical Society with John Herschel.

Grace Hopper was born in New York City in 1906. She studied at Vassar College and earned a doctorate from Yale University, where her adviser was Øystein Ore. In 1949 she joined the Eckert–Mauchly Computer Corporation in Philadelphia.

Alan Turing, a native of Maida Vale, read mathematics at King's College and took his PhD at Princeton University under Alonzo Church. During the war he worked at Bletchley Park with Joan Clarke, who had graduated from Newnham College.

Katherine Johnson was born in White Sulphur Springs and attended West Virginia State College, where William Claytor was her mentor. She worked for NASA from 1958 until 1986. Her colleague Dorothy Vaughan, a graduate of Wilberforce University, learned to program and then taught the skill to the rest of her staff. Frances Allen left the University of Michigan in 1957 to work for IBM, and stayed there for the next forty-five years.`;
